! Marks regions for Rankgauge in Fortran. Compile this file with your program; there is no library
! to link (before glibc 2.34, add -ldl). Without `rankgauge run` the marks do nothing.
! SPDX-License-Identifier: Apache-2.0
module rankgauge
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: rankgauge_start, rankgauge_stop, rankgauge_moved

  abstract interface
    subroutine marker(name, length) bind(c)
      import :: c_char, c_size_t
      character(kind=c_char), intent(in) :: name(*)
      integer(c_size_t), value :: length
    end subroutine marker

    subroutine adder(name, length, bytes) bind(c)
      import :: c_char, c_double, c_size_t
      character(kind=c_char), intent(in) :: name(*)
      integer(c_size_t), value :: length
      real(c_double), value :: bytes
    end subroutine adder
  end interface

  interface
    function dlsym(library, symbol) bind(c)
      import :: c_char, c_intptr_t, c_ptr
      type(c_ptr), value :: library
      character(kind=c_char), intent(in) :: symbol(*)
      integer(c_intptr_t) :: dlsym
    end function dlsym
  end interface

  ! Each thread that comes first looks a function up, and all find the same.
  integer(c_intptr_t), parameter :: unknown = -1
  integer(c_intptr_t), volatile, save :: start_address = unknown, stop_address = unknown
  integer(c_intptr_t), volatile, save :: moved_address = unknown

contains

  ! Begins a visit to the region of that name, on this thread. Trailing blanks do not count.
  recursive subroutine rankgauge_start(name)
    character(*), intent(in) :: name
    if (start_address == unknown) then
      start_address = dlsym(c_null_ptr, 'rankgauge_start_region' // c_null_char)
    end if
    call mark(start_address, name)
  end subroutine rankgauge_start

  ! Ends the visit.
  recursive subroutine rankgauge_stop(name)
    character(*), intent(in) :: name
    if (stop_address == unknown) then
      stop_address = dlsym(c_null_ptr, 'rankgauge_stop_region' // c_null_char)
    end if
    call mark(stop_address, name)
  end subroutine rankgauge_stop

  ! Adds to the bytes that the region has read from memory and written to it.
  recursive subroutine rankgauge_moved(name, bytes)
    character(*), intent(in) :: name
    real(c_double), intent(in) :: bytes
    procedure(adder), pointer :: found
    integer(c_intptr_t) :: address
    if (moved_address == unknown) then
      moved_address = dlsym(c_null_ptr, 'rankgauge_region_moved' // c_null_char)
    end if
    address = moved_address
    if (address == 0) return
    call c_f_procpointer(transfer(address, c_null_funptr), found)
    call found(name, len_trim(name, kind=c_size_t), bytes)
  end subroutine rankgauge_moved

  recursive subroutine mark(address, name)
    integer(c_intptr_t), value :: address
    character(*), intent(in) :: name
    procedure(marker), pointer :: found
    if (address == 0) return
    call c_f_procpointer(transfer(address, c_null_funptr), found)
    call found(name, len_trim(name, kind=c_size_t))
  end subroutine mark

end module rankgauge

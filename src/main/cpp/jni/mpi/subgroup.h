#pragma once

#include "abi/family.h"

namespace rankgauge::binding {

// Some ranks of a communicator or a window, which Java has checked.
class Subgroup {
 public:
  template <class Handle>
  Subgroup(int (*groupOf)(Handle, MPI_Group*), Handle handle, int count, const int* ranks) {
    if (count == 0) return;
    MPI_Group all = MPI_GROUP_NULL;
    groupOf(handle, &all);
    PMPI_Group_incl(all, count, ranks, &group_);
    PMPI_Group_free(&all);
  }
  ~Subgroup() {
    if (group_ != MPI_GROUP_EMPTY) PMPI_Group_free(&group_);
  }
  Subgroup(const Subgroup&) = delete;
  Subgroup& operator=(const Subgroup&) = delete;

  MPI_Group get() const { return group_; }

 private:
  MPI_Group group_ = MPI_GROUP_EMPTY;
};

}  // namespace rankgauge::binding

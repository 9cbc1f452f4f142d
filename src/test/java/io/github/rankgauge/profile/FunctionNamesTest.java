package io.github.rankgauge.profile;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      solve.constprop.0.isra.0                                   | solve
      __rod_MOD_relax._omp_fn.0                                  | rod::relax
      rod_mp_relax_                                              | rod::relax
      _QMrodPrelax                                               | rod::relax
      dgemm_                                                     | dgemm
      __libc_start_main                                          | __libc_start_main
      app+0x1a20                                                 | app+0x1a20
      a::B<int, c::D<long> >::run(std::vector<int> const&) const | a::B::run
      unsigned long a::sum<int>(int (*)(int)) [clone .cold]      | a::sum
      (anonymous namespace)::step(int)                           | step
      a::B::operator()(int) const &                              | a::B::operator()
      a::B::operator<<(int)                                      | a::B::operator<<
      a::B::operator new(unsigned long)                          | a::B::operator new
      a::B::operator unsigned long() const                       | a::B::operator unsigned long
      a::name[abi:cxx11]()                                       | a::name
      run(int)::{lambda(int)#1}::operator()(int) const           | run::{lambda#1}::operator()
      """)
  void aNameReadsAsItsLanguageWritesIt(String symbol, String name) {
    assertThat(FunctionNames.of(symbol)).isEqualTo(name);
  }
}

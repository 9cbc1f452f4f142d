// The ids of the algorithms, as in Algorithm.java. JavaCPP parses this header.
#pragma once

namespace rankgauge::collectives {

enum {
  BY_DEFAULT = 1,
  BY_BRUCK,
  BY_RING,
  BY_NEIGHBOR,
  BY_TWO_PROC,
  BY_LIBRARY = 21,
  BY_SHARED,
  BY_TWO_LEVEL
};

}  // namespace rankgauge::collectives

// MPI's predefined datatypes and operators, by numbers that are the same in every family. JavaCPP
// parses this header.
#pragma once

#include <cstdint>

namespace rankgauge {

enum {
  TYPE_BYTE,
  TYPE_SHORT,
  TYPE_CHAR,
  TYPE_INT,
  TYPE_LONG,
  TYPE_FLOAT,
  TYPE_DOUBLE,
  TYPE_BOOLEAN
};
enum {
  OP_SUM,
  OP_PRODUCT,
  OP_MIN,
  OP_MAX,
  OP_LOGICAL_AND,
  OP_LOGICAL_OR,
  OP_LOGICAL_XOR,
  OP_BITWISE_AND,
  OP_BITWISE_OR,
  OP_BITWISE_XOR,
  OP_MIN_LOCATION,
  OP_MAX_LOCATION,
  OP_REPLACE,
  OP_NO_OP
};

int64_t predefinedType(int type) noexcept;
// `type` matters only when it is an integer of 8 or 16 bits.
int64_t predefinedOp(int op, int64_t type) noexcept;

}  // namespace rankgauge

// The predefined operators, as loops of three operands.
#pragma once

#include <cstdint>

namespace rankgauge::collectives {

struct Operator {
  int id;  // Differs between any two operators or types.
  int elementBytes;
  // `result` may be either operand.
  void (*combine)(char* result, const char* earlier, const char* later, int64_t bytes);
};

// For one of the binding's TYPE_, and an OP_ that applies to it.
Operator operatorOf(int type, int op);

}  // namespace rankgauge::collectives

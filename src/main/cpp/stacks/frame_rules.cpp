#include "stacks/frame_rules.h"

#include <vector>

#include "base/packing.h"

namespace rankgauge {
namespace {

constexpr uint8_t kRelativeToItself = 0x10;
// Signed 4-byte entries, relative to the index. Every linker writes these.
constexpr uint8_t kUsualIndex = 0x3B;

class Reader {
 public:
  Reader(const ElfFile& file, uint64_t address)
      : rest_(file.bytesAt(address)), end_(address + rest_.size()) {}

  uint64_t address() const { return end_ - rest_.size(); }
  bool isEmpty() const { return rest_.empty(); }

  template <class T>
  T fixed() {
    return take<T>(rest_);
  }
  uint8_t byte() { return fixed<uint8_t>(); }

  int64_t varying(bool isSigned = false) {
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t part = 0x80;
    for (; part >= 0x80 && shift < 64; shift += 7) {
      part = byte();
      value |= uint64_t{part & 0x7FU} << shift;
    }
    if (isSigned && part >= 0x40 && shift < 64) value |= ~uint64_t{0} << shift;
    return static_cast<int64_t>(value);
  }

  uint64_t pointer(uint8_t encoding) {
    const uint64_t base = (encoding & 0x70U) == kRelativeToItself ? address() : 0;
    const bool isSigned = (encoding & 8U) != 0;
    switch (encoding & 7U) {
      case 1:
        return base + varying(isSigned);
      case 2:
        return base + (isSigned ? fixed<int16_t>() : fixed<uint16_t>());
      case 3:
        return base + (isSigned ? int64_t{fixed<int32_t>()} : int64_t{fixed<uint32_t>()});
      default:
        return base + fixed<uint64_t>();
    }
  }

  // The next bytes, which this reader then skips.
  Reader part(uint64_t size) {
    Reader inner = *this;
    inner.rest_ = takeBytes(rest_, size);
    inner.end_ = address();
    return inner;
  }

  std::string_view text() {
    const std::string_view letters = takeBytes(rest_, rest_.find('\0'));
    byte();
    return letters;
  }

 private:
  std::string_view rest_;
  uint64_t end_;
};

Reader entryAt(const ElfFile& file, uint64_t address) {
  Reader reader(file, address);
  return reader.part(reader.fixed<uint32_t>());
}

// The address of the entry of the last function that begins at or before an address, or 0.
uint64_t findEntry(const ElfFile& file, uint64_t address) {
  const uint64_t index = file.addressOfSegment(PT_GNU_EH_FRAME);
  Reader header(file, index);
  const auto encodings = header.fixed<std::array<uint8_t, 4>>();
  if (index == 0 || encodings[3] != kUsualIndex) return 0;
  header.pointer(encodings[1]);
  uint64_t high = header.pointer(encodings[2]);
  uint64_t found = 0;
  for (uint64_t low = 0; low < high;) {
    const uint64_t middle = low + (high - low) / 2;
    const auto row = Reader(file, header.address() + 8 * middle).fixed<std::array<int32_t, 2>>();
    if (index + row[0] <= address) {
      found = index + row[1];
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return found;
}

// Compilers write two expressions: a register plus an offset, and the word there.
Location expressionIn(Reader& code, Location::Kind plain) {
  constexpr uint8_t kFirstRegister = 0x70;
  constexpr uint8_t kLoad = 6;
  Reader expression = code.part(code.varying());
  const auto base = static_cast<uint8_t>(expression.byte() - kFirstRegister);
  Location location{plain, base, static_cast<int32_t>(expression.varying(true))};
  if (!expression.isEmpty())
    location.kind = plain == Location::kValue && expression.byte() == kLoad ? Location::kStored
                                                                            : Location::kUndefined;
  return base < kRegisters && expression.isEmpty() ? location : Location{Location::kUndefined};
}

class Interpreter {
 public:
  // What a function's entry shares with others.
  explicit Interpreter(Reader common) {
    common.fixed<uint32_t>();
    const uint8_t version = common.byte();
    const std::string_view extensions = common.text();
    codeUnit_ = common.varying();
    dataUnit_ = common.varying(true);
    version == 1 ? common.byte() : common.varying();
    hasExtensions_ = !extensions.empty();
    Reader data = common.part(hasExtensions_ ? common.varying() : 0);
    for (const char extension : extensions) {
      if (extension == 'R') encoding_ = data.byte();
      if (extension == 'L') data.byte();
      if (extension == 'P') data.pointer(data.byte());
      if (extension == 'S') rules_.isSignalFrame = true;
    }
    while (!common.isEmpty()) step(common);
    initial_ = rules_;
  }

  std::optional<FrameRules> run(Reader own, uint64_t address) {
    at_ = rules_.functionStart = own.pointer(encoding_);
    if (address - at_ >= own.pointer(encoding_ & 15U)) return std::nullopt;
    if (hasExtensions_) own.part(own.varying());
    while (!own.isEmpty() && at_ <= address) step(own);
    return rules_;
  }

 private:
  enum Instruction : uint8_t {
    kAdvance1 = 2,
    kAdvance2,
    kAdvance4,
    kOffset,
    kRestore,
    kUndefined,
    kSameValue,
    kRegister,
    kRemember,
    kRecall,
    kFrame,
    kFrameRegister,
    kFrameOffset,
    kFrameExpression,
    kExpression,
    kSignedOffset,
    kSignedFrame,
    kSignedFrameOffset,
    kValueOffset,
    kSignedValueOffset,
    kValueExpression,
    kArgumentsSize = 0x2E,
    // These have an operand in their low six bits.
    kShortAdvance = 0x40,
    kShortOffset = 0x80,
    kShortRestore = 0xC0,
  };

  // Vector registers do not matter here.
  Location& locationOf(uint64_t number) {
    return number < kRegisters ? rules_.registers[number] : unused_;
  }

  Location inFrame(Location::Kind kind, int64_t units) const {
    return {kind, Location::kFrame, static_cast<int32_t>(units * dataUnit_)};
  }

  static Location valueOf(uint64_t base, int64_t offset) {
    return {base < kRegisters ? Location::kValue : Location::kUndefined, static_cast<uint8_t>(base),
            static_cast<int32_t>(offset)};
  }

  void restore(uint64_t number) {
    if (number < kRegisters) rules_.registers[number] = initial_.registers[number];
  }

  void step(Reader& code) {
    const uint8_t instruction = code.byte();
    const uint8_t operand = instruction & 0x3FU;
    switch (instruction < kShortAdvance ? instruction : instruction - operand) {
      case kShortAdvance:
        at_ += operand * codeUnit_;
        break;
      case kAdvance1:
        at_ += code.byte() * codeUnit_;
        break;
      case kAdvance2:
        at_ += code.fixed<uint16_t>() * codeUnit_;
        break;
      case kAdvance4:
        at_ += code.fixed<uint32_t>() * codeUnit_;
        break;
      case kShortOffset:
        locationOf(operand) = inFrame(Location::kStored, code.varying());
        break;
      case kShortRestore:
        restore(operand);
        break;
      case kRemember:
        remembered_.push_back(rules_);
        break;
      case kRecall:
        if (remembered_.empty()) break;
        rules_ = remembered_.back();
        remembered_.pop_back();
        break;
      case kFrameOffset:
        rules_.frame.offset = static_cast<int32_t>(code.varying());
        break;
      case kSignedFrameOffset:
        rules_.frame.offset = static_cast<int32_t>(code.varying(true) * dataUnit_);
        break;
      case kFrameExpression:
        rules_.frame = expressionIn(code, Location::kValue);
        break;
      case kArgumentsSize:
        code.varying();
        break;
      default:
        if (instruction >= kOffset && instruction <= kValueExpression)
          stepWith(code.varying(), instruction, code);
    }
  }

  // For those that begin with a register's number.
  void stepWith(uint64_t number, uint8_t instruction, Reader& code) {
    Location& location = locationOf(number);
    switch (instruction) {
      case kOffset:
      case kSignedOffset:
        location = inFrame(Location::kStored, code.varying(instruction == kSignedOffset));
        break;
      case kValueOffset:
      case kSignedValueOffset:
        location = inFrame(Location::kValue, code.varying(instruction == kSignedValueOffset));
        break;
      case kRestore:
        restore(number);
        break;
      case kUndefined:
        location = {Location::kUndefined};
        break;
      case kSameValue:
        location = {};
        break;
      case kRegister:
        location = valueOf(code.varying(), 0);
        break;
      case kFrame:
        rules_.frame = valueOf(number, code.varying());
        break;
      case kSignedFrame:
        rules_.frame = valueOf(number, code.varying(true) * dataUnit_);
        break;
      case kFrameRegister:
        rules_.frame = valueOf(number, rules_.frame.offset);
        break;
      default:
        location =
            expressionIn(code, instruction == kExpression ? Location::kStored : Location::kValue);
    }
  }

  int64_t codeUnit_ = 0;
  int64_t dataUnit_ = 0;
  bool hasExtensions_ = false;
  uint8_t encoding_ = 0;
  uint64_t at_ = 0;
  FrameRules rules_;
  FrameRules initial_;
  Location unused_;
  std::vector<FrameRules> remembered_;
};

}  // namespace

std::optional<FrameRules> frameRulesAt(const ElfFile& file, uint64_t address) {
  const uint64_t entry = findEntry(file, address);
  if (entry == 0) return std::nullopt;
  Reader own = entryAt(file, entry);
  const uint64_t field = own.address();
  const uint64_t common = field - own.fixed<uint32_t>();
  return Interpreter(entryAt(file, common)).run(own, address);
}

}  // namespace rankgauge

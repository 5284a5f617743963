#include "tests/fuzz/readers.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include "framework/core/errors.hpp"
#include "framework/core/memory.hpp"
#include "framework/core/names.hpp"
#include "framework/core/region_text.hpp"
#include "framework/engine/case_size.hpp"
#include "framework/engine/verdict.hpp"
#include "framework/spec/case_source.hpp"
#include "framework/spec/features.hpp"
#include "framework/spec/normalize.hpp"
#include "framework/wire/codec.hpp"
#include "framework/wire/frames.hpp"
#include "ops/builtin.hpp"
#include "reports/case_file.hpp"
#include "reports/known_file.hpp"

namespace opconform::fuzz {
namespace {

constexpr int64_t most_elements = 2000;

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

const spec::Catalog& catalog() {
  static const spec::Catalog ops = ops::builtin_catalog();
  return ops;
}

class FileInMemory {
 public:
  explicit FileInMemory(std::string_view bytes) {
    wire::write_all(number(), bytes);
    lseek(number(), 0, SEEK_SET);
  }

  int number() const { return file_.number(); }
  std::string path() const { return fmt::format("/proc/self/fd/{}", number()); }

 private:
  wire::Descriptor file_{memfd_create("fuzz", MFD_CLOEXEC)};
};

/// False if `read` refuses in the one way that a user may be refused.
bool is_taken(auto read) {
  try {
    read();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

bool read_case(std::string_view bytes) {
  reports::CaseFile saved;
  if (!is_taken([&] { saved = reports::read_case_file(FileInMemory(bytes).path()); })) return false;
  const std::string text = reports::case_file_text(saved.call, saved.history);
  const reports::CaseFile again = reports::read_case_file(FileInMemory(text).path());
  require(reports::case_file_text(again.call, again.history) == text, "a case reads back the same");

  if (!is_taken([&] { spec::normalize(catalog(), saved.call); })) return false;
  const spec::OpSpec& spec = catalog().named(saved.call.op);
  const spec::Assessment assessment = assess(spec, saved.call);
  describe_call(spec, saved.call);
  if (spec.reference && !assessment.needs_validation() &&
      engine::case_work(saved.call, assessment) <= most_elements)
    engine::ideal_outputs(spec::Call(spec, saved.call), assessment.signature);
  return true;
}

std::vector<std::string> case_seeds() {
  std::vector<std::string> seeds{
      R"({"format": 1, "op": "Exp", /* typed */ "after": [{"op": "empty", "times": 2,},],
      "inputs": [{"dtype": "f16", "shape": [2, 2], "values": [[NaN, -0], [1., "nan:0x7e01"]]}]})"};
  for (const spec::OpSpec* op : catalog().all()) {
    for (const DType dtype : {op->dtypes.front(), op->dtypes.back()}) {
      const spec::CaseSource source(
          *op, {dtype, {Condition::parse("elements", "0..12")}, {.strided = true}});
      if (const auto drawn = source.numbered(1, std::ssize(seeds) % 50))
        seeds.push_back(reports::case_file_text(drawn->drawn.call));
    }
  }
  return seeds;
}

bool read_rules(std::string_view bytes) {
  const FileInMemory file(bytes);
  std::vector<KnownRule> rules;
  if (!is_taken([&] { rules = reports::read_known_file(file.path()); })) return false;
  for (const KnownRule& rule : rules) region_text(rule.conditions);
  if (rules.empty()) return true;
  const FileInMemory longer(reports::with_rules_added(std::string(bytes), {rules[0]}));
  const std::vector<KnownRule> again = reports::read_known_file(longer.path());
  require(again.size() == rules.size() + 1, "a rule can be added to any known file");
  require(again.back().conditions == rules[0].conditions && again.back().kinds == rules[0].kinds,
          "an added rule reads back the same");
  return true;
}

std::vector<std::string> rule_seeds() {
  return {
      R"({"format": 1, "rules": []})",
      "\xEF\xBB\xBF{\"rules\": [ // [\r\n"
      R"({"backend": "*", "op": "reduce_*", "kind": ["crash", "hang"], "reason": "\"]",
           "when": {"rank": 2, "k%8": "1..7", "values": [NaN, "..-1e30"], "in_place": true},
           "or_when": [{"dtype": "f16"}], "max_ulps": 4.5,}, /* ] */ ], "format": 1})",
      R"({"format": 1, "note": "n", "rules": [{"backend": "b", "op": "exp", "kind": "inaccurate",
           "reason": "r", "example": {"format": 1, "op": "exp", "inputs":
           [{"dtype": "complex64", "shape": [2], "strides": [0], "fill": [1, -1]}]}}]})"};
}

/// An op's name, and then the words of `--where`.
bool read_where(std::string_view bytes) {
  const std::vector<std::string> words = split(bytes, ' ');
  const spec::OpSpec* spec = catalog().find(words[0]);
  if (spec == nullptr) return false;
  return is_taken([&] {
    generators::Domain domain{spec->dtypes[0], {}, {.strided = true}};
    domain.most_elements = most_elements;
    for (const std::string_view word : std::span(words).subspan(1)) {
      const size_t equals = std::min(word.find('='), word.size());
      const Condition& condition = domain.where.emplace_back(
          Condition::parse(word.substr(0, equals), word.substr(std::min(equals + 1, word.size()))));
      check_words(*spec, condition);
    }
    region_text(domain.where);
    const spec::CaseSource source(*spec, domain);
    if (const auto drawn = source.numbered(0, std::ssize(bytes)))
      require(drawn->assessment.broken == nullptr, "a narrowed case is valid");
  });
}

std::vector<std::string> where_seeds() {
  return {"pad mode=reflect,wrap pads=0..4 rank=2",
          "matmul k%8=1..7 elements=..256",
          "exp values=-8..8 shape=8x3 layout=stepped",
          "add extent=3..5 values=nan,inf,normal broadcast=0",
          "reduce_sum axes=omitted keepdims=1 last_extent=1",
          "softmax axis=-1 shape=2x2,4",
          "uniform low=-1..0 high=2 output_elements=4",
          "cast to=int8 extent%2=0",
          "conv group=2 strides=1..2 auto_pad=valid"};
}

template <class Message>
std::string encoded(const Message& message) {
  static wire::SharedBuffer buffer;
  wire::Writer write(buffer);
  write(message);
  return std::string(wire::as_text(buffer.view(write.size())));
}

template <class Message>
bool read_message(std::string_view bytes) {
  // Exactly as long as the message, so that AddressSanitizer sees a read past its end.
  const std::vector<char> aligned(bytes.begin(), bytes.end());
  Message message;
  try {
    wire::Reader read(std::as_bytes(std::span(aligned)));
    read(message);
  } catch (const wire::Garbled&) {
    return false;
  }
  require(encoded(message).size() <= bytes.size(), "a message holds no more than its bytes");
  return true;
}

bool read_wire(std::string_view bytes) {
  const FileInMemory stream(bytes);
  size_t framed = 0;
  for (wire::FrameReader frames; frames.fill(stream.number());) {
    while (const auto frame = frames.next()) framed += frame->bytes.size();
  }
  require(framed <= bytes.size(), "frames hold no more than their stream");
  const std::array taken{read_message<wire::Greeting>(bytes), read_message<wire::Call>(bytes),
                         read_message<wire::Declaration>(bytes), read_message<wire::Result>(bytes)};
  return std::ranges::count(taken, true) > 0;
}

std::vector<std::string> wire_seeds() {
  const std::array<int64_t, 2> shape{2, 3};
  const wire::TensorView tensor{
      .dtype = 2, .shape = shape, .bytes = std::as_bytes(std::span("abcde"))};
  const std::string result = encoded(wire::Result{.message = "why", .outputs = {tensor}});
  const FileInMemory stream("");
  wire::write_frame(stream.number(), {wire::Frame::Kind::message, 0, result});
  wire::write_all(stream.number(), "chatter");
  lseek(stream.number(), 0, SEEK_SET);
  std::string frames;
  wire::read_some(stream.number(), frames);
  return {result, frames, encoded(wire::Greeting{.backend_path = "b", .options = {{"k", "v"}}}),
          encoded(wire::Declaration{.ops = {{"exp", 2, 1, {{"opset", "13,21"}}}}}),
          encoded(wire::Call{.inputs = {tensor}, .attributes = {{.name = "axes", .ints = shape}}})};
}

}  // namespace

std::span<const Reader> readers() {
  limit_usable_memory(int64_t{16} << 20);
  static constexpr std::array all{
      Reader{"case", read_case, case_seeds}, Reader{"rules", read_rules, rule_seeds},
      Reader{"where", read_where, where_seeds}, Reader{"wire", read_wire, wire_seeds}};
  return all;
}

std::string mutated(std::string bytes, Random& random) {
  static constexpr std::array numbers{"0",
                                      "1",
                                      "-1",
                                      "2",
                                      "3",
                                      "17",
                                      "-17",
                                      "0.5",
                                      "-0",
                                      "1e300",
                                      "2147483648",
                                      "-2147483649",
                                      "4294967296",
                                      "NaN",
                                      "-inf",
                                      "9223372036854775807",
                                      "-9223372036854775808"};
  static constexpr std::array words{"[]", "[0]", "[[1]]", "{}",   "null",    "true",  "\"\"", ",",
                                    "..", "%",   "/*",    "bool", "float16", "int64", "uint8"};
  const auto place = static_cast<size_t>(random.between(0, std::ssize(bytes)));
  const auto replace_run = [&](const char* letters, const char* text) {
    size_t start = bytes.find_first_of(letters, place);
    if (start == std::string::npos) return bytes.append(text);
    start = bytes.find_last_not_of(letters, start) + 1;
    return bytes.replace(start, bytes.find_first_not_of(letters, start) - start, text);
  };
  const auto length = static_cast<size_t>(random.between(1, 12));
  switch (random.weighted({8, 2, 1, 1, 2})) {
    case 0:
      return replace_run("-0123456789", random.among(numbers));
    case 1:
      return replace_run("abcdefghijklmnopqrstuvwxyz_0123456789", random.among(words));
    case 2:
      return bytes.erase(place, length);
    case 3:
      return bytes.insert(place, bytes.substr(place, length));
    default:
      return bytes.replace(place, 1, 1, static_cast<char>(random.bits()));
  }
}

}  // namespace opconform::fuzz

// Private to this folder, since the JSON library is slow to compile.
#pragma once

#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>

#include "framework/core/case.hpp"

namespace opconform::reports {

using Json = nlohmann::ordered_json;

/// The version of the case, known-findings and report formats.
inline constexpr int format_version = 1;

/// Comments, a byte-order mark and what `standard_json` respells are fine. Throws InputError.
Json parse_json_file(const std::filesystem::path& path);

/// Indented, but with each list of plain values on one line.
std::string to_pretty_text(const Json& json);

/// A place in a user's file. Every accessor throws InputError, naming the place and the cause.
class Field {
 public:
  /// `file` starts every message.
  Field(const Json& json, std::string file)
      : json_(json), file_(std::make_shared<File>(std::move(file))) {}

  const Json& json() const { return json_; }
  std::string place() const { return path_.empty() ? file_->name : file_->name + ": " + path_; }
  [[noreturn]] void fail(std::string_view cause) const;
  /// Before a tensor is made: a short file can ask for any amount.
  void claim_memory(int64_t bytes) const;

  /// Requires an object with no other keys.
  void allow_only(const std::vector<std::string>& keys) const;
  /// Requires the version of the format that this program reads.
  void check_format() const;
  Field operator[](const std::string& key) const;
  /// Nothing if it is absent or null.
  std::optional<Field> find(const std::string& key) const;
  std::vector<std::pair<std::string, Field>> members() const;
  std::vector<Field> items() const;

  std::string text() const;
  bool flag() const;
  /// Also from text, such as "nan".
  Number number() const;
  int64_t integer(int64_t low, int64_t high) const;

  /// Calls `read`, and puts this place on the InputError it may throw.
  template <class Read>
  auto with_place(Read read) const {
    try {
      return read();
    } catch (const std::runtime_error& error) {
      fail(error.what());
    }
  }

 private:
  struct File {
    std::string name;
    int64_t tensor_bytes = 0;
  };

  Field(const Json& json, const Field& parent, std::string path)
      : json_(json), file_(parent.file_), path_(std::move(path)) {}

  const Json& json_;
  std::shared_ptr<File> file_;
  std::string path_;
};

/// A JSON number, boolean, or text that spells a number.
std::optional<Number> number_in(const Json& json);

}  // namespace opconform::reports

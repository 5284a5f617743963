// Reads the keys that a file may leave out. Private to this folder.
#pragma once

#include <array>
#include <map>

#include "framework/core/names.hpp"
#include "reports/json_field.hpp"

namespace opconform::reports {

/// Large enough for any count, and small enough that sums of them cannot overflow.
inline constexpr int64_t largest_count = int64_t{1} << 50;

inline void read(const Field& field, std::string& text) { text = field.text(); }
inline void read(const Field& field, bool& flag) { flag = field.flag(); }
inline void read(const Field& field, int64_t& count) { count = field.integer(0, largest_count); }
inline void read(const Field& field, int& count) {
  count = static_cast<int>(field.integer(0, INT32_MAX));
}
inline void read(const Field& field, double& real) { real = static_cast<double>(field.number()); }
inline void read(const Field& field, uint64_t& whole) {
  if (!field.json().is_number_unsigned()) field.fail("must be a whole number from 0");
  whole = field.json().get<uint64_t>();
}
inline void read(const Field& field, DType& dtype) {
  const std::string text = field.text();
  dtype = field.with_place([&] { return dtype_named(text); });
}

/// An enumerator, by its place among `names`.
template <class Enum, size_t count>
void read_named(const Field& field, const std::array<std::string_view, count>& names, Enum& value) {
  const std::string text = field.text();
  const auto found = std::ranges::find(names, text);
  if (found == names.end())
    field.with_place([&] { reject_name("value", text, {names.begin(), names.end()}); });
  value = static_cast<Enum>(found - names.begin());
}

template <class T>
void read(const Field& field, std::optional<T>& value) {
  read(field, value.emplace());
}

template <class T>
void read(const Field& field, std::vector<T>& list) {
  for (const Field& item : field.items()) read(item, list.emplace_back());
}

template <class T, size_t count>
void read(const Field& field, std::array<T, count>& list) {
  const std::vector<Field> items = field.items();
  if (items.size() != count) field.fail("must be a list of " + std::to_string(count));
  for (size_t i = 0; i < count; ++i) read(items[i], list[i]);
}

template <class T>
void read(const Field& field, std::map<std::string, T>& entries) {
  for (const auto& [key, member] : field.members()) read(member, entries[key]);
}

/// Leaves `value` as it is if the key is absent.
void read_if_given(const Field& object, const std::string& key, auto& value) {
  if (const auto field = object.find(key)) read(*field, value);
}

}  // namespace opconform::reports

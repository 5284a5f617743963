// The byte format. Every field starts on a multiple of 8 bytes: a number is one 64-bit word, and
// anything of varying length is a word for its count and then its items. Text ends in a NUL, so
// that a kernel can be handed a pointer into the buffer.
#pragma once

#include <cstring>
#include <stdexcept>
#include <type_traits>

#include "framework/wire/messages.hpp"
#include "framework/wire/shared_buffer.hpp"

namespace opconform::wire {

/// The bytes are not a message. A kernel can write anything to the memory it shares.
struct Garbled : std::runtime_error {
  Garbled() : std::runtime_error("the worker's reply is garbled") {}
};

template <class T>
concept Word = std::is_integral_v<T> || std::is_enum_v<T>;

constexpr size_t padded(size_t size) { return (size + 7) & ~size_t{7}; }

class Writer {
 public:
  explicit Writer(SharedBuffer& buffer) : buffer_(buffer) {}

  void operator()(const auto&... fields) { (write(fields), ...); }
  size_t size() const { return size_; }

 private:
  std::byte* claim(size_t size) {
    const size_t start = std::exchange(size_, size_ + padded(size));
    return buffer_.reserve(size_) + start;
  }

  void write(Word auto number) {
    const auto word = static_cast<uint64_t>(number);
    std::memcpy(claim(sizeof word), &word, sizeof word);
  }

  template <class T>
  void write(std::span<const T> items) {
    write(items.size());
    if (!items.empty()) std::memcpy(claim(items.size_bytes()), items.data(), items.size_bytes());
  }

  void write(std::string_view text) {
    write(text.size() + 1);
    auto* letters = reinterpret_cast<char*>(claim(text.size() + 1));
    letters[text.copy(letters, text.size())] = '\0';
  }

  template <class T>
  void write(const std::vector<T>& items) {
    write(items.size());
    for (const T& item : items) write(item);
  }

  template <class Message>
    requires requires(const Message& message, Writer& writer) { Message::fields(message, writer); }
  void write(const Message& message) {
    Message::fields(message, *this);
  }

  SharedBuffer& buffer_;
  size_t size_ = 0;
};

/// Never reads outside its bytes; throws Garbled instead.
class Reader {
 public:
  explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

  void operator()(auto&... fields) { (read(fields), ...); }
  bool finished() const { return rest_.empty(); }

 private:
  const std::byte* take(size_t size) {
    if (padded(size) > rest_.size()) throw Garbled();
    return std::exchange(rest_, rest_.subspan(padded(size))).data();
  }

  size_t read_count(size_t least_item_size) {
    size_t count = 0;
    read(count);
    if (count > rest_.size() / least_item_size) throw Garbled();
    return count;
  }

  template <Word Number>
  void read(Number& number) {
    uint64_t word = 0;
    std::memcpy(&word, take(sizeof word), sizeof word);
    number = static_cast<Number>(word);
  }

  template <class T>
  void read(std::span<const T>& items) {
    const size_t count = read_count(sizeof(T));
    items = {reinterpret_cast<const T*>(take(count * sizeof(T))), count};
  }

  void read(std::string_view& text) {
    std::span<const char> letters;
    read(letters);
    if (letters.empty() || letters.back() != '\0') throw Garbled();
    text = {letters.data(), letters.size() - 1};
  }

  void read(std::string& text) {
    std::string_view view;
    read(view);
    text = view;
  }

  template <class T>
  void read(std::vector<T>& items) {
    items.resize(read_count(sizeof(uint64_t)));
    for (T& item : items) read(item);
  }

  template <class Message>
    requires requires(Message& message, Reader& reader) { Message::fields(message, reader); }
  void read(Message& message) {
    Message::fields(message, *this);
  }

  std::span<const std::byte> rest_;
};

}  // namespace opconform::wire

// How an opset changed an op, and the steps of which undoing that is made.
#pragma once

#include "framework/onnx/node.hpp"

namespace opconform::onnx::older_forms {

struct Change {
  int opset;
  std::vector<std::string_view> ops;
  /// Rewrites a node from the form that `opset` introduced to the one before.
  void (*undo)(Node&);
};

/// In any order.
using Changes = std::vector<Change>;

Changes elementwise_changes();
Changes layer_changes();
Changes movement_changes();
Changes reduction_changes();
Changes window_changes();

/// Thrown by an undo step, and completed with the opset of its change.
struct Inexpressible {
  const char* what;
};

void require(bool expressible, const char* what);

/// Removes the input at `index`, which must be the node's last, and returns it (null if omitted).
const oc_tensor* take_last(Node& node, size_t index);
/// Likewise, for an input that must be omitted.
void remove_input(Node& node, size_t index, const char* what);
/// Likewise, for an input that used to be an attribute.
void move_integers(Node& node, size_t index, const char* attribute);
void move_real(Node& node, size_t index, const char* attribute);

/// Removes an attribute that an op did not have yet, if it says what the op then did.
void remove_flag(Node& node, const char* attribute, int64_t as_it_was);
/// The same for an attribute that holds text.
void remove_option(Node& node, const char* attribute, std::string_view as_it_was);

}  // namespace opconform::onnx::older_forms

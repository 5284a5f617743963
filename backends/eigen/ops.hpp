#pragma once

#include <opconform/backend.h>

namespace opconform::eigen {

void add_arithmetic(const oc_setup& setup);
void add_cast(const oc_setup& setup);
void add_creation(const oc_setup& setup);
void add_filling(const oc_setup& setup);
void add_functions(const oc_setup& setup);
void add_logic(const oc_setup& setup);
void add_matmul(const oc_setup& setup);
void add_padding(const oc_setup& setup);
void add_random(const oc_setup& setup);
void add_rearranging(const oc_setup& setup);
void add_reductions(const oc_setup& setup);
void add_row_reductions(const oc_setup& setup);
void add_scans(const oc_setup& setup);
void add_views(const oc_setup& setup);

}  // namespace opconform::eigen

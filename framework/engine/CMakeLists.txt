opconform_add_library(engine PUBLIC opconform_spec opconform_wire Threads::Threads)

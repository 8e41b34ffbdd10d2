# The all-pairs twin of the engine, for tests and --verify.
ambit_library(ambit_reference SOURCES reference.cc PUBLIC ambit_types)

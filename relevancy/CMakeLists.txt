ambit_library(ambit_relevancy
  SOURCES admission.cc audience.cc connections.cc editor.cc engine.cc entities.cc explain.cc
          judge.cc ledger.cc order.cc pacer.cc pair_table.cc priority.cc rules.cc schedule.cc
          warnings.cc world.cc
  PUBLIC ambit_types
  PRIVATE ambit_spatial absl::btree absl::flat_hash_set absl::inlined_vector absl::str_format)

# The all-pairs twin of the engine, for tests and --verify.
ambit_library(ambit_reference SOURCES reference.cc PUBLIC ambit_types)

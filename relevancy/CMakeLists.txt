ambit_library(ambit_relevancy
  SOURCES admission.cc audience.cc connections.cc editor.cc engine.cc entities.cc explain.cc
          inspect.cc judge.cc ledger.cc order.cc pacer.cc pair_table.cc priority.cc rules.cc
          schedule.cc warnings.cc world.cc
  PUBLIC ambit_types
  PRIVATE ambit_spatial absl::btree absl::flat_hash_set absl::inlined_vector absl::str_format)

# The all-pairs twin of the engine, for tests and --verify.
ambit_library(ambit_reference SOURCES reference.cc PUBLIC ambit_types)

if(AMBIT_BUILD_TESTS)
  find_package(hwy CONFIG REQUIRED)
  # Apart from the test program, so that it is optimised.
  ambit_library(ambit_stories
    SOURCES test_checker.cc test_crowds.cc test_tangles.cc
    PUBLIC ambit_reference ambit_relevancy)
  ambit_test(relevancy_test
    SOURCES limits_test.cc property_test.cc region_test.cc rules_test.cc schedule_test.cc
            world_test.cc
    LIBRARIES ambit_stories hwy::hwy)
endif()

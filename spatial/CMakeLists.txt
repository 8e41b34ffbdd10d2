find_package(hwy CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)

ambit_library(ambit_spatial
  SOURCES bucket.cc catalog.cc grid.cc index.cc kernels.cc pages.cc pool.cc quadtree.cc region.cc
          tracker.cc tracker_eyes.cc workers.cc workers_tbb.cc
  PUBLIC ambit_types absl::flat_hash_map absl::function_ref
  PRIVATE Boost::headers hwy::hwy hwy::hwy_contrib TBB::tbb)
# Highway includes it again for each instruction set.
set_source_files_properties(kernels.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(AMBIT_SANITIZE STREQUAL "thread")
  set_source_files_properties(workers_tbb.cc PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()

ambit_test(spatial_test
  SOURCES index_test.cc kernels_test.cc workers_test.cc LIBRARIES ambit_spatial)

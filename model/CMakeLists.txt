ambit_library(ambit_model
  SOURCES limits.cc refusal.cc reply.cc tombstones.cc validate.cc validate_map.cc
  PUBLIC ambit_base ambit_headers absl::cord absl::hash absl::status absl::statusor absl::strings)

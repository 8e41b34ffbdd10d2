find_package(ZLIB REQUIRED)

function(ambit_recording_library name messages)
  ambit_library(${name}
    SOURCES format.cc hashes.cc player.cc reader.cc writer.cc
    PUBLIC ambit_model absl::cord PRIVATE ${messages} ZLIB::ZLIB)
endfunction()

# One for this project's programs, and one for a game's process, whose messages register nothing.
ambit_recording_library(ambit_recording ambit_proto)
ambit_recording_library(ambit_lite_recording ambit_lite_messages)

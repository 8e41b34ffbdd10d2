# The simulated games. No gRPC here: the benchmarks play them too.
ambit_library(ambit_scenes SOURCES match.cc scene.cc terrain.cc PUBLIC ambit_types)

#pragma once

#include <span>
#include <string_view>

namespace ambit::service {

struct PageFile {
  std::string_view name;
  std::string_view text;
};

// The files of service/inspector/page, which Page.cmake builds into the program.
std::span<const PageFile> PageFiles();

}  // namespace ambit::service

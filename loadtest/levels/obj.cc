#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/text_file.h"
#include "loadtest/levels/faces.h"
#include "loadtest/levels/level.h"
#include "model/validate_map.h"

namespace ambit::loadtest {
namespace {

using ObjWords = std::span<const absl::string_view>;

bool ReadVertex(ObjWords words, MapMesh& mesh) {
  if (words.size() < 3) return false;
  for (const absl::string_view word : words.first(3)) {
    float& number = mesh.xyz.emplace_back();
    if (!absl::SimpleAtof(word, &number) || !std::isfinite(number)) return false;
  }
  return true;
}

bool ReadCorners(ObjWords words, std::int64_t vertices, std::vector<std::uint32_t>& corners) {
  corners.clear();
  for (const absl::string_view word : words) {
    std::int64_t number = 0;
    if (!absl::SimpleAtoi(word.substr(0, word.find('/')), &number) || number == 0 ||
        number < -vertices || number > vertices)
      return false;
    corners.push_back(number < 0 ? vertices + number : number - 1);
  }
  return corners.size() >= 3;
}

// Adds to `left_out` the line of each face that cannot be cut into triangles.
absl::Status ParseObj(absl::string_view text, MapMesh& mesh, std::vector<size_t>& left_out) {
  size_t line_number = 0, first_line = 0;
  std::vector<absl::string_view> words;
  std::vector<std::uint32_t> corners;
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    ++line_number;
    if (words.empty()) first_line = line_number;
    line = absl::StripTrailingAsciiWhitespace(line.substr(0, line.find('#')));
    const bool goes_on = absl::ConsumeSuffix(&line, "\\");
    for (const auto word : absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty()))
      words.push_back(word);
    const auto refusal = [&](const char* cause) {
      return absl::InvalidArgumentError(absl::StrCat("line ", first_line, ": ", cause));
    };
    const bool vertex = !words.empty() && words[0] == "v", face = !words.empty() && words[0] == "f";
    // The path that ends another statement may itself end in a backslash.
    if (goes_on && (vertex || face)) continue;
    if (vertex && !ReadVertex(ObjWords(words).subspan(1), mesh))
      return refusal("a vertex needs three finite numbers");
    if (face && !ReadCorners(ObjWords(words).subspan(1), std::ssize(mesh.xyz) / 3, corners))
      return refusal("a face needs three or more of the vertices above it");
    if (face && !AddFace(corners, mesh)) left_out.push_back(first_line);
    words.clear();
  }
  return absl::OkStatus();
}

std::string DescribeLeftOut(std::span<const size_t> lines) {
  constexpr size_t kMostNamed = 10;
  if (lines.empty()) return "";
  return absl::StrCat(
      "left out ", lines.size(), lines.size() == 1 ? " face" : " faces",
      " that cannot be cut into triangles (crossed, folded or without area), at line",
      lines.size() == 1 ? " " : "s ",
      absl::StrJoin(lines.first(std::min(lines.size(), kMostNamed)), ", "),
      lines.size() > kMostNamed ? " and later" : "");
}

}  // namespace

absl::StatusOr<Level> LoadObj(const std::string& path, double units_per_meter, UpAxis up_axis) {
  absl::StatusOr<std::string> text = ReadTextFile(path, /*most_mebibytes=*/1'024);
  if (!text.ok()) return text.status();
  // Scripts that export from Unity write numbers as the user's language does.
  std::ranges::replace(*text, ',', '.');
  text->push_back('\n');  // In case its last line says that it goes on.
  auto geometry = std::make_shared<MapGeometry>(MapGeometry{.units_per_meter = units_per_meter});
  std::vector<size_t> left_out;
  absl::Status status = ParseObj(*text, geometry->walls, left_out);
  const std::string warning = DescribeLeftOut(left_out);
  if (geometry->walls.triangles.empty()) {
    status.Update(absl::InvalidArgumentError(
        warning.empty() ? "it has no faces; is it a Wavefront OBJ file?" : warning));
  }
  if (status.ok()) status = Validate(*geometry);
  if (!status.ok()) return absl::Status(status.code(), absl::StrCat(path, ": ", status.message()));
  return Level{geometry, up_axis, warning.empty() ? "" : absl::StrCat(path, ": ", warning)};
}

}  // namespace ambit::loadtest

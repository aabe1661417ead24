// The work of `life` and `life bench`. Each function throws InputError.
#pragma once

#include "engine/life/pattern.hpp"
#include "protocol/service/devices/device_choice.hpp"

namespace foxhound {

struct LifeSoup {
  enum class Edges { kTorus, kWalls, kNone };

  int64_t width;
  int64_t height;
  Edges edges;  // kNone leaves the world as its rule has it.
  uint64_t seed;
};

struct LifeSettings {
  std::string input;  // Unless there is a soup.
  std::optional<LifeSoup> soup;
  std::optional<life::World> world;  // In place of the file's.
  int64_t generations = 0;
  std::optional<std::string> output;  // Its ending gives the format. "-" prints RLE.
  std::optional<int64_t> frames;
  DeviceRequest device;
};

struct LifeReport {
  uint64_t population = 0;
  double cell_updates = 0;
  double seconds = 0;
  std::optional<double> kernel_seconds;  // On a GPU.
};

LifeReport run_life(const LifeSettings& settings, void (*print)(std::string_view));

struct LifeBenchSettings {
  int64_t longest_side;
  uint64_t seed;
  std::optional<std::string> plot;
  DeviceRequest device;
};

// Prints a table row by row. False if a back end's result differs from one thread's.
bool run_life_bench(const LifeBenchSettings& settings, void (*print_line)(std::string_view));

}  // namespace foxhound

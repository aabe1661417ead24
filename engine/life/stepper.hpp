// Running Life.
#pragma once

#include <memory>

#include "engine/core/isa.hpp"
#include "engine/life/field.hpp"

namespace foxhound::life {

// For one thread.
class Stepper {
 public:
  virtual ~Stepper() = default;

  // The field is not empty. Where the world does not wrap, cells outside it are dead.
  virtual void step(Field& field, const World& world, int64_t generations) = 0;
};

std::unique_ptr<Stepper> open_cpu_stepper(int threads, Isa isa = selected_isa());

// The box that a field needs to hold `cells` in this world.
Box box_in(const World& world, const Box& cells);

// Keeps the field around the live cells along an unbounded axis, and returns the cells updated.
// Throws InputError if it outgrows the limits.
double advance(Field& field, const World& world, int64_t generations, Stepper& stepper);

}  // namespace foxhound::life

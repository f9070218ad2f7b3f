#include <stratbench/bench/event_loop/event.hpp>

#include <algorithm>
#include <cmath>

namespace stratbench::gillespie {
namespace {

double propensity(const Reaction& reaction, const std::vector<double>& counts) {
  double product = reaction.rate;
  for (const auto& [species, molecules] : reaction.reactants) {
    for (int taken = 0; taken < molecules; ++taken) {
      product *= (counts[species] - taken) / (taken + 1);
    }
  }
  return product;
}

Event first_reaction(const Network& network, const std::vector<double>& counts, uint64_t run,
                     uint64_t step) {
  Event first{INFINITY, -1};
  for (size_t index = 0; index < network.reactions.size(); ++index) {
    const double speed = propensity(network.reactions[index], counts);
    if (speed <= 0) continue;
    const double wait = -std::log(uniform_at(run, step, index)) / speed;
    if (wait < first.wait) first = {wait, static_cast<int>(index)};
  }
  return first;
}

Event direct(const Network& network, const std::vector<double>& counts, uint64_t run,
             uint64_t step) {
  std::vector<double> running;
  running.reserve(network.reactions.size());
  double total = 0;
  for (const Reaction& reaction : network.reactions) {
    running.push_back(total += propensity(reaction, counts));
  }
  if (total <= 0) return {INFINITY, -1};
  const auto chosen =
      std::lower_bound(running.begin(), running.end(), uniform_at(run, step, 1) * total);
  return {-std::log(uniform_at(run, step, 0)) / total, static_cast<int>(chosen - running.begin())};
}

}  // namespace

std::optional<Event> Textbook::next() {
  const Event first = (method_ == Method::direct ? direct : first_reaction)(
      network_, counts_, network_.first_run + run_, step_++);
  time_ += first.wait;
  if (first.reaction < 0 || time_ > network_.final_time) return std::nullopt;
  for (const auto& [species, change] : network_.reactions[first.reaction].changes) {
    counts_[species] += change;
  }
  return first;
}

uint64_t simulate(const Network& network, uint64_t most_events,
                  const std::function<void(const Event&)>& emit, Method method, uint64_t run) {
  Textbook textbook(network, method, run);
  for (uint64_t step = 0; step < most_events; ++step) {
    const std::optional<Event> event = textbook.next();
    if (!event) return step;
    emit(*event);
  }
  return most_events;
}

}  // namespace stratbench::gillespie

#include <stratbench/bench/event_loop/event.hpp>

#include <cmath>
#include <numeric>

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

Event first_reaction(const std::vector<double>& propensities, uint64_t run, uint64_t step) {
  Event first{INFINITY, -1};
  for (size_t index = 0; index < propensities.size(); ++index) {
    const double speed = propensities[index];
    const double uniform = uniform_at(run, step, index);
    // -log(u) is at least 1 - u, so most reactions are seen to be late without their logarithm.
    if (speed <= 0 || 1 - uniform > 1.001 * first.wait * speed) continue;
    const double wait = -std::log(uniform) / speed;
    if (wait < first.wait) first = {wait, static_cast<int>(index)};
  }
  return first;
}

Event direct(const std::vector<double>& propensities, uint64_t run, uint64_t step) {
  const double total = std::accumulate(propensities.begin(), propensities.end(), 0.0);
  if (total <= 0) return {INFINITY, -1};
  const double target = uniform_at(run, step, 1) * total;
  int chosen = 0;
  double running = propensities[0];
  while (running < target) running += propensities[++chosen];
  return {-std::log(uniform_at(run, step, 0)) / total, chosen};
}

}  // namespace

Textbook::Textbook(const Network& network, Method method, uint64_t run)
    : network_(network),
      method_(method),
      run_(run),
      counts_(network.initial),
      consumers_(counts_.size()) {
  for (const Reaction& reaction : network.reactions) {
    for (const auto& reactant : reaction.reactants) {
      consumers_[reactant.first].push_back(propensities_.size());
    }
    propensities_.push_back(propensity(reaction, counts_));
  }
}

std::optional<Event> Textbook::next() {
  const Event first = (method_ == Method::direct ? direct : first_reaction)(
      propensities_, network_.first_run + run_, step_++);
  time_ += first.wait;
  if (first.reaction < 0 || time_ > network_.final_time) return std::nullopt;
  for (const auto& [species, change] : network_.reactions[first.reaction].changes) {
    counts_[species] += change;
    for (const size_t index : consumers_[species]) {
      propensities_[index] = propensity(network_.reactions[index], counts_);
    }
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

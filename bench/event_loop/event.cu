// This has no kernel, but only a study's CUDA files are compiled for this CPU's vector
// instructions.
#include <stratbench/bench/event_loop/event.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stratbench::gillespie {
namespace {

/// -log(u) is at least 1 - u, so most reactions are seen to be late without their logarithm.
Event first_reaction(const std::vector<double>& propensities, uint64_t run, uint64_t step,
                     std::vector<double>& most_speeds) {
  const size_t reactions = propensities.size();
  most_speeds.resize(reactions);
  for (size_t index = 0; index < reactions; ++index) {
    most_speeds[index] = 1.001 * propensities[index] / (1 - uniform_at(run, step, index));
  }
  Event first{INFINITY, -1};
  const auto consider = [&](size_t index) {
    if (!(most_speeds[index] * first.wait >= 1)) return;
    const double wait = -std::log(uniform_at(run, step, index)) / propensities[index];
    if (wait < first.wait) first = {wait, static_cast<int>(index)};
    most_speeds[index] = 0;
  };
  // The likeliest goes first, so that few others need a second look.
  if (reactions > 0)
    consider(std::max_element(most_speeds.begin(), most_speeds.end()) - most_speeds.begin());
  for (size_t index = 0; index < reactions; ++index) consider(index);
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
    Listed& listed = reactions_.emplace_back();
    listed.changes.assign(reaction.changes.begin(), reaction.changes.end());
    for (const auto& [species, molecules] : reaction.reactants) {
      consumers_[species].push_back(propensities_.size());
      for (int taken = 0; taken < molecules; ++taken) listed.molecules.emplace_back(species, taken);
    }
    propensities_.push_back(propensity(propensities_.size()));
  }
}

double Textbook::propensity(size_t reaction) const {
  double product = network_.reactions[reaction].rate;
  for (const auto& [species, taken] : reactions_[reaction].molecules) {
    product *= taken == 0 ? counts_[species] : (counts_[species] - taken) / (taken + 1);
  }
  return product;
}

std::optional<Event> Textbook::next() {
  const uint64_t run = network_.first_run + run_;
  const Event first = method_ == Method::direct
                          ? direct(propensities_, run, step_++)
                          : first_reaction(propensities_, run, step_++, most_speeds_);
  time_ += first.wait;
  if (first.reaction < 0 || time_ > network_.final_time) return std::nullopt;
  for (const auto& [species, change] : reactions_[first.reaction].changes) {
    counts_[species] += change;
    for (const size_t index : consumers_[species]) propensities_[index] = propensity(index);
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

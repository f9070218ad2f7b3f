// A user's problem as a source of records, with what a plain loop on the CPU finds in it.
#pragma once

#include <stratbench/bench/harness/own_problem.hpp>
#include <stratbench/compaction/padded.cuh>

#include <set>

namespace stratbench::compaction {

template <class OwnType>
class OwnSource {
  using Record = RecordOf<OwnType>;

 public:
  using Problem = OwnType;
  using Checked = bench::checking::Checked<bench::checking::UncomparedProblem<Problem, Record>>;

  OwnSource(const bench::Point& point, const bench::checking::Recipe<Problem, Record>& recipe)
      : own_(point, recipe) {
    const Problem& problem = own_->view(bench::Side::host);
    for (size_t item = 0; item < problem.size(); ++item) {
      const auto found = found_by(problem, item, problem.size());
      if (found.dropped_some()) {
        throw bench::BadInput(bench::text("item ", item, " finds more than kMost records"));
      }
      for (int slot = 0; slot < found.count(); ++slot) records_.push_back(found[slot]);
      starts_.push_back(records_.size());
    }
  }

  const Checked& checked() const { return own_; }
  Problem view(bench::Side side) { return own_->view(side); }
  size_t items() const { return starts_.size() - 1; }
  double input_bytes() const { return own_->bytes(); }
  void add_flops(bench::Work&) const {}
  int count(size_t item) const { return static_cast<int>(starts_[item + 1] - starts_[item]); }
  std::vector<double> numbers(const Record& record) const { return own_->recipe.numbers(record); }

  bool matches(size_t item, int slot, const Record& record) const {
    return agree(numbers(record), numbers(records_[starts_[item] + slot]));
  }

  bool has_exactly(const Record* records, size_t count) const {
    std::vector<Numbers> found;
    std::multiset<Numbers> unclaimed;
    for (size_t i = 0; i < count; ++i) {
      found.push_back(numbers(records[i]));
      unclaimed.insert(numbers(records_[i]));
      // A NaN agrees with nothing, not even itself, and could not be sorted.
      if (!agree(found.back(), found.back())) return false;
    }
    // In sorted order, a record's match is at or near the front of those that are left.
    std::sort(found.begin(), found.end());
    for (const Numbers& one : found) {
      const auto match = std::find_if(unclaimed.begin(), unclaimed.end(),
                                      [&](const Numbers& right) { return agree(one, right); });
      if (match == unclaimed.end()) return false;
      unclaimed.erase(match);
    }
    return true;
  }

 private:
  using Numbers = std::vector<double>;

  bool agree(const Numbers& found, const Numbers& expected) const {
    return std::equal(found.begin(), found.end(), expected.begin(), expected.end(),
                      [&](double one, double right) {
                        return bench::is_near(one, right, own_->recipe.tolerance.around(right));
                      });
  }

  Checked own_;
  std::vector<Record> records_;
  std::vector<size_t> starts_ = {0};
};

}  // namespace stratbench::compaction

#include <stratbench/bench/check/junk.hpp>

#include <algorithm>
#include <array>

namespace stratbench::bench::checking {
namespace {

double junk_for(const Number& number, bool is_harsh) {
  if (!number.is_integer()) return !is_harsh ? 12288 : number.bytes >= 4 ? -1e30 : -12288;
  std::array<char, 16> two{};
  number.write(two.data(), 2);
  const bool is_bool = number.read(two.data()) == 1;
  if (!is_harsh) return 1;
  return is_bool ? 0 : std::floor(std::ldexp(0.7, 8 * static_cast<int>(number.bytes) - 1));
}

std::shared_ptr<const Contents> filled(const Array::Description& array, bool is_harsh) {
  std::vector<char> element(array.element_bytes);
  for (const Field& field : array.fields) {
    field.number.write(&element[field.offset], junk_for(field.number, is_harsh));
  }
  const size_t bytes = array.count * element.size();
  auto values = std::make_shared<std::vector<char>>(room_for(bytes));
  if (bytes > 0) values->assign(element.begin(), element.end());
  values->resize(bytes);
  for (size_t done = element.size(); done < bytes; done *= 2) {
    std::copy_n(values->data(), std::min(done, bytes - done), values->data() + done);
  }
  return std::make_shared<Contents>(values);
}

bool goes_unnoticed(Workspace& workspace, const AnswerKey& key, const Starts& junk) {
  const Trial& trial = key.trials.front();
  try {
    const Answer answer = workspace.answer_of(*key.source, overlaid(trial.starts, junk));
    const auto fails_its_test = [&](const Output& output) {
      return output.test && !passes(output.test, output, workspace.job(), key.source->side);
    };
    const auto& outputs = workspace.job().outputs;
    return key.is_near(answer, trial) &&
           std::none_of(outputs.begin(), outputs.end(), fails_its_test);
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

Junk junk_that_goes_unnoticed(Workspace& workspace, const AnswerKey& key) {
  const Job& job = workspace.job();
  Junk junk{Starts(job.arrays.size()), Starts(job.arrays.size())};
  for (const Array& array : job.arrays) {
    const Array::Description& described = array.description();
    const bool is_fresh = described.role == Array::Role::output && !array.was_given_values();
    if (!is_fresh || described.fields.empty() || job.is_loop) continue;
    Junk more = junk;
    more.gentle[array.place()] = filled(described, false);
    if (!goes_unnoticed(workspace, key, more.gentle)) continue;
    more.harsh[array.place()] = filled(described, true);
    if (goes_unnoticed(workspace, key, more.harsh)) junk = more;
  }
  return junk;
}

Starts overlaid(Starts starts, const Starts& junk) {
  for (size_t index = 0; index < junk.size(); ++index) {
    if (junk[index]) starts[index] = junk[index];
  }
  return starts;
}

}  // namespace stratbench::bench::checking

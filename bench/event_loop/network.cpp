#include <stratbench/bench/event_loop/network.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/split_mix.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <regex>
#include <set>

namespace stratbench::gillespie {
namespace {

using bench::BadInput;
using bench::text;
using nlohmann::json;

/// A value of the file, with the way to it for messages.
class Field {
 public:
  Field(const json& value, std::string place) : value_(value), place_(std::move(place)) {}

  template <class... Cause>
  [[noreturn]] void refuse(const Cause&... cause) const {
    throw BadInput(text(place_, ": ", cause...));
  }

  Field operator[](const std::string& key) const {
    if (!object().contains(key)) refuse("has no \"", key, '"');
    return {value_.at(key), text(place_, ": ", key)};
  }

  [[nodiscard]] const json& object() const {
    if (!value_.is_object()) refuse("must be an object, in { }");
    return value_;
  }

  [[nodiscard]] std::vector<Field> list(size_t most) const {
    if (!value_.is_array() || value_.empty()) refuse("must be a list with at least one entry");
    if (value_.size() > most) refuse(value_.size(), " entries are over the limit of ", most);
    std::vector<Field> entries;
    for (const json& entry : value_)
      entries.emplace_back(entry, text(place_, '[', entries.size(), ']'));
    return entries;
  }

  [[nodiscard]] std::string name() const {
    if (!value_.is_string()) refuse("must be text, in quotes");
    return value_.get<std::string>();
  }

  [[nodiscard]] double number(double least, double most) const {
    if (!value_.is_number()) refuse("must be a number, not ", value_.type_name());
    const auto number = value_.get<double>();
    if (number < 0) refuse(value_.dump(), " is negative");
    if (number < least) refuse(value_.dump(), " is below the least allowed, ", least);
    if (number > most) refuse(value_.dump(), " is over the limit of ", most);
    return number;
  }

  [[nodiscard]] double whole(double least, double most) const {
    const double found = number(least, most);
    if (found != std::floor(found)) refuse(value_.dump(), " is not a whole number");
    return found;
  }

 private:
  const json& value_;
  std::string place_;
};

json parse_json(const bench::Input& input) {
  // {"P": 1, "P": 1} could mean one molecule or two, and the parser would silently keep the last.
  std::vector<std::set<std::string>> keys;
  const auto inspect = [&](int depth, json::parse_event_t event, const json& parsed) {
    if (depth > 64) throw BadInput(input.path + ": nested past the limit of 64 levels");
    if (event == json::parse_event_t::object_start) keys.emplace_back();
    if (event == json::parse_event_t::object_end) keys.pop_back();
    if (event == json::parse_event_t::key &&
        !keys.back().insert(parsed.get<std::string>()).second) {
      throw BadInput(text(input.path, ": the key ", parsed.dump(), " is twice in one object"));
    }
    return true;
  };
  // The parser's callback makes it quadratic in the length of a list, so size is refused first.
  constexpr size_t kMostObjects = 4 * kMostReactions + kMostSpecies;
  if (static_cast<size_t>(std::count(input.contents.begin(), input.contents.end(), '{')) >
      kMostObjects) {
    throw BadInput(text(input.path, ": over the limit of ", kMostReactions, " reactions and ",
                        kMostSpecies, " species"));
  }
  try {
    return json::parse(input.contents, inspect);
  } catch (const json::exception& error) {
    const std::string cause = error.what();
    throw BadInput(text(input.path, ": malformed JSON: ", cause.substr(cause.find("] ") + 2, 300)));
  }
}

bool only_describes(std::string key) {
  static const std::regex descriptive(
      "([$_#]|x-|//).*|.*(author|comment|description|label|name|note|unit|url)s?|"
      "(annotation|citation|keyword|reference|source|tag)s?|"
      "colou?r|compartment|contact|copyright|created|creator|date|doc|doi|email|id|info|"
      "licen[cs]e|link|meta|metadata|modified|origin|sbo_?term|summary|title|version");
  std::transform(key.begin(), key.end(), key.begin(),
                 [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  return key.size() < 100 && std::regex_match(key, descriptive);
}

/// To pass over a key such as "reversible" would give the numbers of another model. One that is
/// false, null or empty asks for nothing.
void refuse_unknown_keys(const Field& entry, const std::set<std::string>& known) {
  for (const auto& item : entry.object().items()) {
    const json& value = item.value();
    if (known.count(item.key()) != 0 || only_describes(item.key()) || value.empty() ||
        value == false)
      continue;
    entry.refuse("the key ", json(item.key()).dump(-1, ' ', true).substr(0, 100),
                 " is not supported, and may change the model; write its effect as species and "
                 "reactions, or if it only describes the model, start its name with _");
  }
}

Reaction read_reaction(const Field& entry, const std::map<std::string, int>& species) {
  const auto read_side = [&](const Field& side) {
    std::map<int, int> molecules;
    for (const auto& item : side.object().items()) {
      const auto known = species.find(item.key());
      if (known == species.end()) side.refuse("unknown species ", json(item.key()).dump());
      molecules[known->second] = static_cast<int>(side[item.key()].whole(1, 1e5));
    }
    return molecules;
  };
  Reaction reaction{entry["rate"].number(0, 1e100), read_side(entry["reactants"]),
                    read_side(entry["products"])};
  for (const auto& [index, count] : reaction.reactants) {
    reaction.changes[index] -= count;
    if (reaction.changes[index] == 0) reaction.changes.erase(index);
  }
  if (reaction.order() > kMostOrder) {
    entry.refuse("takes ", reaction.order(), " molecules; the limit is ", kMostOrder);
  }
  if (reaction.changes.size() > kMostChanges) {
    entry.refuse("changes ", reaction.changes.size(), " species; the limit is ", kMostChanges);
  }
  return reaction;
}

}  // namespace

int Reaction::order() const {
  int molecules = 0;
  for (const auto& reactant : reactants) molecules += reactant.second;
  return molecules;
}

Network parse_network(const bench::Input& input) {
  const json parsed = parse_json(input);
  const Field model(parsed, input.path);
  Network network;
  network.final_time = model["t_final"].number(1e-100, 1e100);
  network.intervals = static_cast<int>(model["n_intervals"].whole(1, 10000));
  refuse_unknown_keys(model, {"t_final", "n_intervals", "species", "reactions"});
  std::map<std::string, int> indices;
  for (const Field& entry : model["species"].list(kMostSpecies)) {
    refuse_unknown_keys(entry, {"initial"});
    network.species.push_back(entry["name"].name());
    network.initial.push_back(entry["initial"].whole(0, 1e15));
    if (!indices.emplace(network.species.back(), indices.size()).second) {
      entry.refuse("the name ", json(network.species.back()).dump(), " is used twice");
    }
  }
  for (const Field& entry : model["reactions"].list(kMostReactions)) {
    refuse_unknown_keys(entry, {"rate", "reactants", "products"});
    network.reactions.push_back(read_reaction(entry, indices));
  }
  return network;
}

Network seeded_network(size_t reactions, uint64_t seed) {
  constexpr double kMolecules = 100;
  const size_t species = std::max<size_t>(3, reactions / 4);
  Network network;
  network.final_time = INFINITY;
  network.initial.assign(species, kMolecules);
  for (size_t index = 0; index < species; ++index) network.species.push_back(text("S", index));

  bench::SplitMix random(seed);
  while (network.reactions.size() + 2 <= reactions) {
    const auto a = static_cast<int>(random.below(species));
    const auto b = static_cast<int>(random.below(species));
    const auto c = static_cast<int>(random.below(species));
    if (a == b || b == c || c == a) continue;
    const double flux = random.between(0.5, 2);
    network.reactions.push_back(
        {flux / (kMolecules * kMolecules), {{a, 1}, {b, 1}}, {{a, -1}, {b, -1}, {c, 1}}});
    network.reactions.push_back({flux / kMolecules, {{c, 1}}, {{a, 1}, {b, 1}, {c, -1}}});
  }
  // An odd count is made up with a reaction that changes nothing, which keeps the balance.
  if (reactions % 2 == 1) network.reactions.push_back({1 / kMolecules, {{0, 1}}, {}});
  return network;
}

}  // namespace stratbench::gillespie

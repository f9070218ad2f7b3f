#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/reduce_loop/alignment.hpp>

#include <algorithm>
#include <cctype>
#include <string_view>

namespace stratbench::f84 {
namespace {

using bench::BadInput;
using bench::text;

/// Zero for a symbol that stands for nothing.
BaseSet bases_of(char symbol) {
  // Each IUPAC code is at the index of its set.
  constexpr std::string_view kCodes = " ACMGRSVTWYHKDBN";
  const auto upper = static_cast<char>(std::toupper(static_cast<unsigned char>(symbol)));
  if (std::string_view("X?O-").find(upper) != std::string_view::npos) return kAnyBase;
  const size_t set = kCodes.find(upper == 'U' ? 'T' : upper);
  return set == std::string_view::npos ? 0 : static_cast<BaseSet>(set);
}

std::string shown(char symbol) {
  const auto byte = static_cast<unsigned char>(symbol);
  return std::isprint(byte) != 0 ? text("'", symbol, "'") : text("byte 0x", std::hex, +byte);
}

/// What other programs mean by a symbol that is refused here, and what to do about it.
std::string_view usual_meaning(char symbol) {
  if (symbol == '.') {
    return "; it usually means the same base as the first sequence, or else a gap, so write the "
           "base or '-'";
  }
  if (symbol == '*') return "; it usually marks a stop codon in a protein, and this needs DNA";
  if (symbol == '~') return "; it usually pads the ends of a sequence, so write '-'";
  if (std::isdigit(static_cast<unsigned char>(symbol)) != 0) {
    return "; digits usually number the sites, as in GenBank's layout, so remove them";
  }
  const bool is_letter = std::isalpha(static_cast<unsigned char>(symbol)) != 0;
  return is_letter ? "; it usually is an amino acid, and this needs DNA" : "";
}

/// Takes a line off the front of `rest`, whether it ends in LF, CRLF or CR.
std::string_view take_line(std::string_view& rest) {
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  rest.remove_prefix(line.size());
  rest.remove_prefix(rest.substr(0, 2) == "\r\n" ? 2 : std::min<size_t>(rest.size(), 1));
  return line;
}

void check_lengths(const std::string& path, const Alignment& alignment,
                   const std::vector<std::string>& records) {
  if (alignment.empty()) throw BadInput(path + ": empty: it holds no sequence");
  for (size_t i = 0; i < alignment.size(); ++i) {
    if (alignment[i].empty()) throw BadInput(text(path, ": ", records[i], " is empty"));
    if (alignment[i].size() != alignment[0].size()) {
      throw BadInput(text(path, ": unequal lengths: ", records[i], " has ", alignment[i].size(),
                          " sites, but ", records[0], " has ", alignment[0].size()));
    }
  }
  if (alignment.size() == 1) {
    throw BadInput(text(path, ": only one sequence, ", records[0], "; a distance needs two"));
  }
}

}  // namespace

Alignment parse_fasta(const bench::Input& input) {
  constexpr size_t kMostSequences = 10000;
  Alignment alignment;
  std::vector<std::string> records;
  std::string_view rest = input.contents;
  for (size_t number = 1; !rest.empty(); ++number) {
    std::string_view line = take_line(rest);
    // Files joined with cat keep their byte-order marks.
    if (line.substr(0, 3) == "\xEF\xBB\xBF") line.remove_prefix(3);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (line.empty() || line.front() == ';') continue;
    const auto refuse = [&](const auto&... cause) {
      return BadInput(text(input.path, ": line ", number, ": ", cause...));
    };
    if (line.front() == '>') {
      if (alignment.size() == kMostSequences) {
        throw refuse("over the limit of ", kMostSequences, " sequences");
      }
      alignment.emplace_back();
      records.push_back(text("record ", alignment.size(), " (", line.substr(1, 60), ")"));
      continue;
    }
    if (alignment.empty()) throw refuse("not FASTA: a record starts with '>'");
    for (const char symbol : line) {
      if (symbol == ' ' || symbol == '\t') continue;
      alignment.back().push_back(bases_of(symbol));
      if (alignment.back().back() == 0) {
        throw refuse(records.back(), " has the unknown symbol ", shown(symbol), " at site ",
                     alignment.back().size(), usual_meaning(symbol));
      }
    }
  }
  check_lengths(input.path, alignment, records);
  return alignment;
}

}  // namespace stratbench::f84

#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/solver_loop/matrix_market.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string_view>
#include <tuple>

namespace stratbench::sparse {
namespace {

using bench::text;

/// Goes through a file's lines as lists of words.
class Lines {
 public:
  explicit Lines(const bench::Input& input) : path_(input.path), rest_(input.contents) {}

  /// Moves to the next line that has a word, and returns false if there is none.
  bool next() {
    words.clear();
    while (words.empty() && !rest_.empty()) {
      const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
      const size_t length = std::find_if(rest_.begin(), rest_.end(), ends_line) - rest_.begin();
      split(rest_.substr(0, length));
      rest_.remove_prefix(
          std::min(rest_.size(), length + (rest_.substr(length, 2) == "\r\n" ? 2 : 1)));
      ++number;
    }
    return !words.empty();
  }

  /// The same, without comments.
  bool next_data() {
    while (next()) {
      const auto is_comment = [](std::string_view word) { return word.front() == '%'; };
      words.erase(std::find_if(words.begin(), words.end(), is_comment), words.end());
      if (!words.empty()) return true;
    }
    return false;
  }

  template <class... Cause>
  [[noreturn]] void refuse_at(unsigned line, const Cause&... cause) const {
    throw bench::BadInput(text(path_, ": line ", std::max(line, 1U), ": ", cause...));
  }

  template <class... Cause>
  [[noreturn]] void refuse(const Cause&... cause) const {
    refuse_at(number, cause...);
  }

  [[nodiscard]] std::string lower_case(size_t word) const {
    std::string lower(word < words.size() ? words[word] : "");
    for (char& letter : lower)
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
  }

  /// A word as it was given, cut to a length that suits a message.
  [[nodiscard]] std::string quoted(size_t word) const {
    return text("'", word < words.size() ? words[word].substr(0, 40) : "", "'");
  }

  [[nodiscard]] double real(size_t word) const {
    std::string digits = lower_case(word);
    // Fortran writes a D for the exponent of a double.
    std::replace(digits.begin(), digits.end(), 'd', 'e');
    // And it leaves the letter out before an exponent of three digits, as in 0.1-100.
    if (const size_t sign = digits.size() - 4; digits.size() > 4 &&
                                               (digits[sign] == '-' || digits[sign] == '+') &&
                                               digits.find('.') < sign && digits[sign - 1] != 'e') {
      digits.insert(sign, "e");
    }
    const char* const end = digits.data() + digits.size();
    double value = NAN;
    const auto read =
        std::from_chars(digits.data() + (digits[0] == '+' && digits[1] != '-' ? 1 : 0), end, value);
    // This rounds a value that is too small to zero, and one that is too large to infinity.
    if (read.ec == std::errc::result_out_of_range) value = std::strtod(digits.c_str(), nullptr);
    if (read.ptr != end || !std::isfinite(value)) refuse(quoted(word), " is not a finite number");
    return value;
  }

  [[nodiscard]] size_t whole(size_t word, const char* what, size_t most) const {
    const double value = real(word);
    if (value < 1 || value > static_cast<double>(most) || value != std::floor(value)) {
      refuse(what, " is ", quoted(word), "; it must be a whole number from 1 to ", most);
    }
    return static_cast<size_t>(value);
  }

  std::vector<std::string_view> words;
  unsigned number = 0;

 private:
  void split(std::string_view line) {
    const auto is_space = [](char letter) { return letter == ' ' || letter == '\t'; };
    const auto* end = line.begin();
    for (const auto* begin = end;
         (begin = std::find_if_not(end, line.end(), is_space)) != line.end();) {
      end = std::find_if(begin, line.end(), is_space);
      words.emplace_back(begin, end - begin);
    }
  }

  const std::string& path_;
  std::string_view rest_;
};

struct Entry {
  int row;
  int column;
  double value;
  unsigned line;

  bool operator<(const Entry& other) const {
    return std::tie(row, column) < std::tie(other.row, other.column);
  }

  [[nodiscard]] std::string place() const { return text("(", row + 1, ", ", column + 1, ")"); }
};

struct Layout {
  /// Whether every value is given, column by column, with no indices.
  bool is_dense;
  /// Whether only one entry of each mirrored pair is given.
  bool is_one_triangle;
};

Layout read_banner(Lines& lines) {
  lines.next();
  if (lines.lower_case(0) != "%%matrixmarket" && lines.lower_case(0) != "%matrixmarket") {
    lines.refuse("not a Matrix Market file, which begins with %%MatrixMarket");
  }
  const auto require = [&](size_t word, const std::vector<std::string>& allowed) {
    if (std::count(allowed.begin(), allowed.end(), lines.lower_case(word)) != 0) return;
    lines.refuse("the header says ", lines.quoted(word), " where the solver needs '",
                 bench::joined(allowed, "' or '"), "'");
  };
  require(1, {"matrix"});
  require(2, {"coordinate", "array"});
  require(3, {"real", "double", "integer", "unsigned-integer"});
  // A real matrix that is hermitian is symmetric.
  require(4, {"general", "symmetric", "hermitian"});
  return {lines.lower_case(2) == "array", lines.lower_case(4) != "general"};
}

[[noreturn]] void refuse_surplus(const Lines& lines, size_t count) {
  lines.refuse("an entry beyond the ", count, " that the header gives",
               lines.words.size() < 3 ? "; if a right-hand side follows the matrix, take it out, "
                                        "since the solver's is all ones"
                                      : "");
}

/// The entries that are not zero, sorted.
std::vector<Entry> read_dense(Lines& lines, size_t rows, bool is_one_triangle) {
  const size_t count = is_one_triangle ? rows * (rows + 1) / 2 : rows * rows;
  std::vector<Entry> entries;
  size_t read = 0;
  int row = 0;
  int column = 0;
  while (lines.next_data()) {
    for (size_t word = 0; word < lines.words.size(); ++word) {
      if (read++ == count) refuse_surplus(lines, count);
      if (const double value = lines.real(word); value != 0 || row == column)
        entries.push_back({row, column, value, lines.number});
      if (static_cast<size_t>(++row) < rows) continue;
      ++column;
      row = is_one_triangle ? column : 0;
    }
  }
  if (read < count)
    lines.refuse("the file is cut short: it ends after ", read, " of ", count, " values");
  if (entries.size() > kMostEntries) lines.refuse("over the limit of ", kMostEntries, " entries");
  std::sort(entries.begin(), entries.end());
  return entries;
}

/// The sorted entries, with repeats added up.
std::vector<Entry> read_entries(Lines& lines, size_t rows, size_t count) {
  std::vector<Entry> entries;
  while (lines.next_data()) {
    if (entries.size() == count) refuse_surplus(lines, count);
    if (lines.words.size() != 3) {
      lines.refuse("an entry is a row, a column and a value, and this line ",
                   lines.words.size() < 3 ? "is cut short" : "has more");
    }
    entries.push_back({static_cast<int>(lines.whole(0, "the row", rows) - 1),
                       static_cast<int>(lines.whole(1, "the column", rows) - 1), lines.real(2),
                       lines.number});
  }
  if (entries.size() < count) {
    lines.refuse("the file is cut short: it ends after ", entries.size(), " of ", count,
                 " entries");
  }
  // Repeated entries are added in the order of the file.
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return std::tie(a.row, a.column, a.line) < std::tie(b.row, b.column, b.line);
  });
  size_t kept = 0;
  for (size_t i = 1; i < entries.size(); ++i) {
    if (entries[kept] < entries[i]) {
      entries[++kept] = entries[i];
      continue;
    }
    entries[kept].value += entries[i].value;
    if (!std::isfinite(entries[kept].value)) {
      lines.refuse_at(entries[i].line, "the entries at ", entries[i].place(),
                      " add up to infinity");
    }
  }
  entries.resize(kept + 1);
  return entries;
}

std::vector<double> diagonal_of(const std::vector<Entry>& entries, size_t rows, const Lines& lines,
                                unsigned size_line) {
  std::vector<double> diagonal;
  for (const Entry& entry : entries) {
    if (entry.row != entry.column || static_cast<size_t>(entry.row) != diagonal.size()) continue;
    if (entry.value <= 0) {
      lines.refuse_at(entry.line, "the diagonal entry ", entry.place(), " is ", entry.value,
                      "; it must be positive");
    }
    diagonal.push_back(entry.value);
  }
  if (diagonal.size() < rows) {
    lines.refuse_at(size_line, "of the ", rows, " rows, row ", diagonal.size() + 1,
                    " has no diagonal entry; it must be positive");
  }
  return diagonal;
}

const Entry* mirror_of(const Entry& entry, const std::vector<Entry>& entries) {
  const Entry wanted{entry.column, entry.row, 0, 0};
  const auto found = std::lower_bound(entries.begin(), entries.end(), wanted);
  return found == entries.end() || wanted < *found ? nullptr : &*found;
}

/// Mirrored entries that were assembled in float differ by a few of its steps. Each pair is
/// replaced by its mean, and only the lower triangle is left.
void fold_into_one_triangle(std::vector<Entry>& entries, const std::vector<double>& diagonal,
                            const Lines& lines) {
  constexpr double kRoundingOfFloat = 1e-6;
  std::vector<Entry> lower;
  for (const Entry& entry : entries) {
    const Entry* const mirror = mirror_of(entry, entries);
    const double other = mirror != nullptr ? mirror->value : 0;
    // In a positive definite matrix, no entry is larger than this scale.
    const double scale = std::sqrt(diagonal[entry.row]) * std::sqrt(diagonal[entry.column]);
    if (!(std::abs(entry.value - other) <= kRoundingOfFloat * scale)) {
      lines.refuse_at(entry.line, "the matrix is not symmetric: ", entry.place(), " is ",
                      entry.value, " and its mirror image is ", other);
    }
    if (entry.row < entry.column && mirror != nullptr) continue;
    const auto [column, row] = std::minmax(entry.row, entry.column);
    lower.push_back({row, column, entry.value + (other - entry.value) / 2, entry.line});
  }
  std::sort(lower.begin(), lower.end());
  entries = std::move(lower);
}

void add_mirror_images(std::vector<Entry>& entries, const Lines& lines) {
  std::vector<Entry> images;
  for (const Entry& entry : entries) {
    if (entry.row == entry.column) continue;
    // The writer may have meant one value twice, or two parts of it.
    if (const Entry* const mirror = mirror_of(entry, entries)) {
      lines.refuse_at(mirror->line, "both ", mirror->place(), " and ", entry.place(),
                      " are given; a 'symmetric' file has only one, and a 'general' file both");
    }
    images.push_back({entry.column, entry.row, entry.value, entry.line});
  }
  entries.insert(entries.end(), images.begin(), images.end());
  std::sort(entries.begin(), entries.end());
}

}  // namespace

Matrix parse_matrix_market(const bench::Input& input) {
  Lines lines(input);
  const Layout layout = read_banner(lines);
  if (!lines.next_data()) lines.refuse("the file is cut short: it ends before the matrix's size");
  if (lines.words.size() != (layout.is_dense ? 2 : 3)) {
    lines.refuse("expected the numbers of ",
                 layout.is_dense ? "rows and columns" : "rows, columns and entries");
  }
  const unsigned size_line = lines.number;
  const size_t rows = lines.whole(0, "the number of rows", kMostRows);
  if (const size_t columns = lines.whole(1, "the number of columns", kMostRows); columns != rows) {
    lines.refuse("the matrix is not square: it has ", rows, " rows and ", columns, " columns");
  }
  std::vector<Entry> entries =
      layout.is_dense
          ? read_dense(lines, rows, layout.is_one_triangle)
          : read_entries(lines, rows, lines.whole(2, "the number of entries", kMostEntries));

  Matrix matrix;
  matrix.diagonal = diagonal_of(entries, rows, lines, size_line);
  if (!layout.is_one_triangle) fold_into_one_triangle(entries, matrix.diagonal, lines);
  add_mirror_images(entries, lines);
  matrix.row_starts.resize(rows + 1);
  for (const Entry& entry : entries) {
    matrix.columns.push_back(entry.column);
    matrix.values.push_back(entry.value);
    matrix.row_starts[entry.row + 1] = static_cast<int>(matrix.columns.size());
  }
  return matrix;
}

}  // namespace stratbench::sparse

// The course, which follows the steps of docs/guide.md. Links and saved work hold a lesson's name,
// so a name is never changed. The tests have CPython confirm each check on the lesson's answer.

/**
 * @typedef {object} Check
 * @property {string} call
 * @property {string} gives Its `repr`.
 * @property {string} [says] What to show in place of the call and its value.
 * @property {boolean} [isLoop] Whether it must use no recursion.
 */

/**
 * @typedef {object} Lesson
 * @property {string} name
 * @property {string} title
 * @property {string[]} text Paragraphs, with `code` and **terms**.
 * @property {string} task
 * @property {string} hint
 * @property {string} after What to look at, once it is solved.
 * @property {string} start
 * @property {string} answer
 * @property {string} call
 * @property {import("./work.js").View} [view]
 * @property {Check[]} checks
 */

/**
 * What is wrong with the reply to a check's call, or nothing if it passes.
 * @param {Check} check
 * @param {import("./engine/protocol.js").Reply<import("./engine/protocol.js").Ran>} reply
 */
export function objection({ gives, says, isLoop }, { result, error }) {
  if (error) return `Yours stops: ${error.message}.`;
  if (isLoop && result.recurrences.length > 0) return "Yours is recursive.";
  if (result.repr === gives) return undefined;
  return says && !isLoop ? "Not yet." : `Yours gives ${result.repr}.`;
}

const FEWEST = `from math import inf


def fewest(coins, amount):
    if amount < 0:
        return inf
    if amount == 0:
        return 0
`;
const EVERY_COIN = "    return 1 + min(fewest(coins, amount - c) for c in coins)\n";
const GREEDY = `

def greedy(coins, amount):
    count = 0
    for coin in sorted(coins, reverse=True):
        count += amount // coin
        amount %= coin
    return count if amount == 0 else inf

`;

/** @type {Lesson[]} */
export const LESSONS = [
  {
    name: "recursion",
    title: "The recursion",
    text: [
      "Dynamic programming starts from a plain recursion. The **state** is what tells one call from another, here `n`. A **base case** is answered at once. A **transition** builds an answer from those of smaller states.",
    ],
    task: "Each Fibonacci number is the sum of the two before it. Finish the transition.",
    hint: "The two before it are `fib(n - 1)` and `fib(n - 2)`.",
    after:
      "Look at the call tree. Every call marked ↻ has been solved before: these are **overlapping subproblems**.",
    start: `def fib(n):
    if n < 2:
        return n
    return fib(n - 1)  # Something is missing.
`,
    answer: `def fib(n):
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)
`,
    call: "fib(5)",
    view: { order: "plain" },
    checks: [
      { call: "fib(1)", gives: "1" },
      { call: "fib(6)", gives: "8" },
      { call: "fib(20)", gives: "6765" },
    ],
  },
  {
    name: "memo",
    title: "The memo",
    text: [
      "Write each answer down, and look before you work. This is the **top-down** method. Each state is solved once, so the time is the number of states times the work for each. In Python, `@cache` does it for you.",
    ],
    task: "This function looks in its memo, but never writes there. Store each answer before you return it.",
    hint: "Put `memo[n] = answer` above the last `return`.",
    after:
      "Switch between **No memo** and **Top-down**. Whole branches shrink to memo hits, marked ↩.",
    start: `def fib(n, memo):
    if n < 2:
        return n
    if n in memo:
        return memo[n]
    answer = fib(n - 1, memo) + fib(n - 2, memo)
    return answer
`,
    answer: `def fib(n, memo):
    if n < 2:
        return n
    if n in memo:
        return memo[n]
    answer = fib(n - 1, memo) + fib(n - 2, memo)
    memo[n] = answer
    return answer
`,
    call: "fib(6, {})",
    checks: [
      { call: "fib(10, {})", gives: "55" },
      {
        call: "(lambda memo: (fib(10, memo), memo.get(9), memo.get(10)))({})",
        gives: "(55, 34, 55)",
        says: "After `fib(10, memo)`, the memo holds 34 for 9, and 55 for 10",
      },
      { call: "fib(10, {9: 1000})", gives: "1021", says: "It trusts what the memo holds" },
      { call: "fib(80, {})", gives: "23416728348467685" },
    ],
  },
  {
    name: "table",
    title: "The table",
    text: [
      "The memo fills from small `n` to large. A loop can do that with no calls at all, which is the **bottom-up** method. The loop's order must put each state after those that it needs.",
    ],
    task: "Fill the table with the same transition, and no recursion.",
    hint: "Where the recursion said `fib(n - 1)`, the loop says `table[i - 1]`.",
    after:
      "Press **Play**. A cell needs only the two before it, so older ones could be forgotten. Those that are kept are the **window**.",
    start: `def fib(n):
    table = [0, 1] + [0] * n
    for i in range(2, n + 1):
        table[i] = table[i - 1]  # Something is missing.
    return table[n]
`,
    answer: `def fib(n):
    table = [0, 1] + [0] * n
    for i in range(2, n + 1):
        table[i] = table[i - 1] + table[i - 2]
    return table[n]
`,
    call: "fib(8)",
    checks: [
      { call: "fib(0)", gives: "0" },
      { call: "fib(8)", gives: "21" },
      {
        call: "fib(25)",
        gives: "75025",
        isLoop: true,
        says: "`fib(25)` should be `75025`, with no recursion",
      },
    ],
  },
  {
    name: "grid",
    title: "Paths across a grid",
    text: [
      "How many ways lead from one corner of a grid to the other, if you move only down or right? Think about the first move alone. Each choice leaves the same question about a smaller grid, and no path is in both.",
    ],
    task: "Write the transition. A single row or column has one path.",
    hint: "Down leaves `rows - 1` rows, and right leaves `cols - 1` columns. Add the two counts.",
    after:
      "The state has two parts, so the table has two dimensions. Fill it in yourself with **Quiz**.",
    start: `def paths(rows, cols):
    if rows == 1 or cols == 1:
        return 1
    return paths(rows - 1, cols)  # Only down, so far.
`,
    answer: `def paths(rows, cols):
    if rows == 1 or cols == 1:
        return 1
    return paths(rows - 1, cols) + paths(rows, cols - 1)
`,
    call: "paths(3, 4)",
    checks: [
      { call: "paths(1, 5)", gives: "1" },
      { call: "paths(3, 4)", gives: "10" },
      { call: "paths(10, 9)", gives: "24310" },
    ],
  },
  {
    name: "maximize",
    title: "Maximize",
    text: [
      "Each day has its pay, and you can't work two days running. Whichever you choose today, the rest of a best plan must be a best plan for the days that remain. That is **optimal substructure**. A question that says “most” combines its options with `max`.",
    ],
    task: "This plan works every other day. Add the option to rest today, and take the better one.",
    hint: "Resting earns nothing, and leaves `earn(pay, day + 1)`. Return `max(rest, work)`.",
    after: "The orange line follows the winning options. **Solutions** writes out the plan.",
    start: `def earn(pay, day=0):
    """The most that can be earned from this day on."""
    if day >= len(pay):
        return 0
    work = pay[day] + earn(pay, day + 2)
    return work
`,
    answer: `def earn(pay, day=0):
    """The most that can be earned from this day on."""
    if day >= len(pay):
        return 0
    work = pay[day] + earn(pay, day + 2)
    rest = earn(pay, day + 1)
    return max(rest, work)
`,
    call: "earn([5, 1, 1, 5])",
    checks: [
      { call: "earn([])", gives: "0" },
      { call: "earn([5, 1, 1, 5])", gives: "10" },
      { call: "earn([1, 9, 2, 3, 8, 4, 1, 7])", gives: "24" },
    ],
  },
  {
    name: "minimize",
    title: "Minimize",
    text: [
      "Pay an amount with the fewest coins. Taking the largest coin first pays 6 as 4 + 1 + 1, where 3 + 3 would do. So try every coin, and combine them with `min`. A dead end costs infinity, and never wins.",
    ],
    task: "This takes the largest coin that fits. Try every coin instead.",
    hint: "`min(fewest(coins, amount - c) for c in coins)` is the best way to pay the rest.",
    after: "Select a cell, and **State** shows how each coin fared.",
    start: `${FEWEST}    coin = max((c for c in coins if c <= amount), default=coins[0])
    return 1 + fewest(coins, amount - coin)
`,
    answer: FEWEST + EVERY_COIN,
    call: "fewest([1, 3, 4], 6)",
    checks: [
      { call: "fewest([1, 3, 4], 6)", gives: "2" },
      { call: "fewest([1, 15, 25], 30)", gives: "2" },
      { call: "fewest([4, 6], 7)", gives: "inf" },
    ],
  },
  {
    name: "count",
    title: "Count",
    text: [
      "How many sequences of die rolls add up to a target? Split them by the first roll. The options of a count must cover every way exactly once, and they are added up.",
    ],
    task: "The transition is right, yet every count is 0. Mend the base cases.",
    hint: "Having nothing left is one way, not none. Having less than nothing is a dead end.",
    after:
      "Each cell is the sum of the six before it. **Bottom-up** has the same program with loops.",
    start: `def sequences(left):
    if left <= 0:
        return 0
    return sum(sequences(left - roll) for roll in range(1, 7))
`,
    answer: `def sequences(left):
    if left <= 0:
        return 1 if left == 0 else 0
    return sum(sequences(left - roll) for roll in range(1, 7))
`,
    call: "sequences(4)",
    checks: [
      { call: "sequences(1)", gives: "1" },
      { call: "sequences(4)", gives: "8" },
      { call: "sequences(15)", gives: "15109" },
    ],
  },
  {
    name: "probability",
    title: "Probability",
    text: [
      "What is the chance that the running total of the rolls ever equals the target? The states are those of the count, and each option is weighted by its chance.",
    ],
    task: "This still counts. Give each roll its weight.",
    hint: "Each roll has one chance in 6, so divide the sum by 6.",
    after: "Try `chance(100)`. It settles at 1 in 3.5, the average roll.",
    start: `def chance(left):
    if left <= 0:
        return 1.0 if left == 0 else 0.0
    return sum(chance(left - roll) for roll in range(1, 7))
`,
    answer: `def chance(left):
    if left <= 0:
        return 1.0 if left == 0 else 0.0
    return sum(chance(left - roll) for roll in range(1, 7)) / 6
`,
    call: "chance(4)",
    checks: [
      { call: "round(chance(1), 4)", gives: "0.1667" },
      { call: "round(chance(6), 4)", gives: "0.3602" },
      { call: "round(chance(15), 4)", gives: "0.2861" },
    ],
  },
  {
    name: "feasibility",
    title: "Feasibility",
    text: [
      "Can a text be cut into words from a list? It can if some word starts it, and the rest can be cut. A question of yes or no combines its options with `or`.",
    ],
    task: "This gives up if the first word that fits leads nowhere. Let it try the others.",
    hint: "Return `True` only if the rest can be cut too. Otherwise go on with the loop.",
    after: "“carp” fits, but leaves “et”. The search backs out, and finds “car” and “pet”.",
    start: `def splits(text, words, at=0):
    if at == len(text):
        return True
    for word in words:
        if text.startswith(word, at):
            return splits(text, words, at + len(word))
    return False
`,
    answer: `def splits(text, words, at=0):
    if at == len(text):
        return True
    for word in words:
        if text.startswith(word, at):
            if splits(text, words, at + len(word)):
                return True
    return False
`,
    call: 'splits("carpet", ["carp", "car", "pet"])',
    checks: [
      { call: 'splits("carpet", ["carp", "car", "pet"])', gives: "True" },
      { call: 'splits("carpets", ["carp", "car", "pet"])', gives: "False" },
      { call: 'splits("abcd", ["a", "abc", "ab", "cd"])', gives: "True" },
    ],
  },
  {
    name: "state",
    title: "Choosing the state",
    text: [
      "Stop halfway through the choices, and ask what somebody would need to know to finish the job. That is the state. **Too little** gives wrong answers: two calls with the same key must have the same answer. **Too much** gives no overlap.",
    ],
    task: "This knapsack's memo mixes up calls that differ. Mend its key.",
    hint: "The best that is still to come depends on the room too. Use `key = (i, room)`.",
    after: "The warning has gone, and the table has a column for each amount of room.",
    start: `def pack(weights, values, capacity):
    memo = {}

    def best(i, room):
        if i == len(weights):
            return 0
        key = i
        if key not in memo:
            most = best(i + 1, room)
            if weights[i] <= room:
                rest = best(i + 1, room - weights[i])
                most = max(most, values[i] + rest)
            memo[key] = most
        return memo[key]

    return best(0, capacity)
`,
    get answer() {
      return this.start.replace("key = i", "key = (i, room)");
    },
    call: "pack([2, 3, 4], [3, 4, 6], 6)",
    checks: [
      { call: "pack([2, 3, 4], [3, 4, 6], 6)", gives: "9" },
      { call: "pack([5, 4, 6, 4], [10, 40, 30, 50], 10)", gives: "90" },
      { call: "pack([3, 1, 1, 2], [5, 4, 4, 1], 4)", gives: "9" },
    ],
  },
  {
    name: "sequences",
    title: "Two sequences",
    text: [
      "For two sequences, try a position in each as the state. Then say in one sentence what the function returns for it: here, the length of the longest subsequence that `a[i:]` and `b[j:]` have in common.",
    ],
    task: "Write the whole recursion. A subsequence keeps its order, but may skip letters.",
    hint: "At the end of either text, the answer is 0. If `a[i] == b[j]`, take the pair and move both on. Otherwise skip a letter of one or of the other.",
    after:
      "**Explanation** has the recurrence, the overlap and the costs, in the order in which to present them.",
    start: `def common(a, b, i=0, j=0):
    """The most letters that a[i:] and b[j:] share."""
    return 0
`,
    answer: `def common(a, b, i=0, j=0):
    """The most letters that a[i:] and b[j:] share."""
    if i == len(a) or j == len(b):
        return 0
    if a[i] == b[j]:
        return 1 + common(a, b, i + 1, j + 1)
    return max(common(a, b, i + 1, j), common(a, b, i, j + 1))
`,
    call: 'common("stone", "longest")',
    checks: [
      { call: 'common("", "abc")', gives: "0" },
      { call: 'common("stone", "longest")', gives: "3" },
      { call: 'common("banana", "ananas")', gives: "5" },
      { call: 'common("abcd", "dcba")', gives: "1" },
    ],
  },
  {
    name: "tests",
    title: "Test cases",
    text: [
      "End a solution with its test cases: an empty input, the smallest real one, one with no solution, one too large for brute force, and one that defeats the greedy choice. Keep them as doctests, and **Tests** runs them as you type.",
    ],
    task: "Find coins and an amount that `greedy` pays with more coins than it needs. Use no coin above 9, and don't use 3.",
    hint: "Keep a coin of 1. Let the amount be twice a middle coin, which is a little below the largest.",
    after:
      "That is the whole method. For practice, write your own recursion for one of the **Examples**, and compare.",
    start: `"""
>>> fewest([1, 5], 0)
0
>>> fewest([2], 3)
inf
"""

${FEWEST}${EVERY_COIN}${GREEDY}
COINS, AMOUNT = [1, 2, 5], 8
`,
    get answer() {
      return this.start.replace("[1, 2, 5], 8", "[1, 4, 5], 8");
    },
    call: "fewest(COINS, AMOUNT)",
    checks: [
      {
        call: "all(0 < coin <= 9 and coin != 3 for coin in COINS)",
        gives: "True",
        says: "The coins are from 1 to 9, without 3",
      },
      {
        call: "fewest(COINS, AMOUNT) < greedy(COINS, AMOUNT)",
        gives: "True",
        says: "`fewest` does better than `greedy`",
      },
    ],
  },
];

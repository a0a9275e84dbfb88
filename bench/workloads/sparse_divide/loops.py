"""Cheapest way from n to 0, bottom-up over the values that division reaches."""


def solve(n: int, divisors: list[int], fees: list[int]) -> int:
    values, seen = [n], {n}
    for value in values:
        for divisor in divisors:
            if divisor <= value and value // divisor not in seen:
                seen.add(value // divisor)
                values.append(value // divisor)
    cheapest: dict[int, int] = {}
    for value in sorted(values):
        best = value
        for divisor, fee in zip(divisors, fees):
            if divisor <= value:
                best = min(best, value % divisor + fee + cheapest[value // divisor])
        cheapest[value] = best
    return cheapest[n]

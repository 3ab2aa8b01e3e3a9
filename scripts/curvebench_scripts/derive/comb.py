"""The fixed-base comb of arith/comb.c: an odd scalar is a sum of +-2^e over all its positions e."""

from dataclasses import dataclass

from curvebench_scripts.model.group import Group, Point


@dataclass(frozen=True)
class Comb:
    """`blocks` tables of 2^(teeth - 1) points: blocks * spacing - 1 additions and spacing - 1 doublings."""

    group: Group
    teeth: int
    spacing: int

    @property
    def blocks(self) -> int:
        """Enough for every position of the order."""
        return -(-self.group.order.bit_length() // (self.teeth * self.spacing))

    def _positions(self, block: int) -> list[int]:
        return [(block * self.teeth + tooth) * self.spacing for tooth in range(self.teeth)]

    def scalars(self, block: int) -> list[int]:
        """The multiples of G in a table: the top tooth is positive, and the bits of the index sign the others."""
        *lower, top = self._positions(block)
        signs = (
            [1 if index >> tooth & 1 else -1 for tooth in range(len(lower))]
            for index in range(2 ** len(lower))
        )
        return [
            2**top + sum(sign << position for sign, position in zip(row, lower, strict=True)) for row in signs
        ]

    def points(self) -> list[Point]:
        """All tables, one after the other."""
        group, points = self.group, []
        for block in range(self.blocks):
            table = [group.multiply_base(self.scalars(block)[0])]
            for position in self._positions(block)[:-1]:
                step = group.multiply_base(2 << position)
                table += [group.add(point, step) for point in table]
            points += table
        return points

    def exceptional_scalars(self, *, in_lanes: bool = False) -> list[int]:
        """The scalars whose last addition, of an entry or `in_lanes` of all pass 0, adds a point to itself.

        With that term negated, their signs spell a multiple of the order.
        """
        order, span = self.group.order, 2 ** (self.blocks * self.teeth * self.spacing)
        blocks = range(0 if in_lanes else self.blocks - 1, self.blocks)
        last = sum(1 << position for block in blocks for position in self._positions(block))
        flipped = (
            2 * ((multiple + span) // 2 ^ last) + 1 - span for multiple in range(order, span, 2 * order)
        )
        return [sign * odd % order for odd in flipped if abs(odd) < order for sign in (-1, 1)]

    def fails_rarely(self) -> bool:
        """Whether a random scalar makes an addition meet P + P or P - P with probability below 2^-100.

        That takes a signed sum over the positions used so far that is a multiple of the order, and each
        multiple is one pattern of signs at most. Patterns of more than 140 signs are rare enough.
        With two passes or more, the first is shorter than that: then no addition within one pass can fail.
        """
        used = 0
        for _ in range(self.spacing):
            used <<= 1
            for block in range(self.blocks):
                used |= sum(1 << position for position in self._positions(block))
                if used.bit_count() > 140:
                    return True
                multiples = range(self.group.order, used + 1, 2 * self.group.order)
                if any((multiple + used) // 2 & ~used == 0 for multiple in multiples):
                    return False
        return True

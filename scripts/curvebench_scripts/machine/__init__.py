"""What the assembly back ends share: instructions, scheduling, register allocation and printing."""

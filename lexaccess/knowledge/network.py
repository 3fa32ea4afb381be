"""A classifier with one hidden layer whose inputs and outputs are symbols with shared traits.

A context is a symbol in each of several slots, written as the digits of one number.
"""

from dataclasses import dataclass
from functools import reduce
from operator import iadd

import numpy as np

from lexaccess.arrays import Floats, Ints

HIDDEN = 128
DROPOUT = 0.25
EPOCHS = 20
MIN_STEPS = 60  # a small training set gets smaller batches
BATCH = 256
RATE = 0.006
DECAY = 0.5
REPEAT_POWER = 0.8  # n copies of an example weigh n to this power
CONTEXTS_IN_CACHE = 1024


@dataclass(frozen=True)
class Network:
    inputs: Floats  # [slot, symbol, hidden]
    outputs: Floats  # [hidden, class]
    direct: Floats  # [symbol in slot 0, class], added to the logits

    @property
    def symbols(self) -> int:
        return int(self.inputs.shape[1])

    def probabilities(self, contexts: Ints, classes: Ints) -> Floats:
        """Of `classes[:, k]` in `contexts[k]`. Contexts repeat a great deal, and each is computed once."""
        order = np.argsort(contexts)
        contexts, classes = contexts[order], classes[:, order]
        is_new = np.diff(contexts, prepend=-1) > 0
        distinct, numbers = contexts[is_new], np.cumsum(is_new) - 1
        result = np.empty(classes.shape)
        for first in range(0, len(distinct), CONTEXTS_IN_CACHE):
            slots = np.unravel_index(distinct[first : first + CONTEXTS_IN_CACHE], (self.symbols,) * len(self.inputs))
            hidden = reduce(
                iadd, (table.take(symbols, axis=0) for table, symbols in zip(self.inputs, slots, strict=True))
            )
            odds = np.exp(np.maximum(hidden, 0) @ self.outputs + self.direct.take(slots[0], axis=0))
            run = slice(*np.searchsorted(numbers, [first, first + CONTEXTS_IN_CACHE]))
            rows = numbers[run] - first
            result[:, order[run]] = odds[rows, classes[:, run]] / np.einsum("ij->i", odds)[rows]
        return result

    @classmethod
    def fit(
        cls, contexts: Ints, classes: Ints, symbol_traits: Floats, class_traits: Floats, direct: Floats
    ) -> "Network":
        """Minimise log-loss on the examples by AdamW, with dropout. `direct` stays as given.

        The weights are learned for `symbol_traits[slot, symbol, trait]`, so a rare symbol borrows from its natural
        classes. An example that is repeated counts for less each time: a few frequent words would otherwise decide
        everything.
        """
        slots, symbols, traits = symbol_traits.shape
        examples = np.column_stack([*np.unravel_index(contexts, (symbols,) * slots), classes])
        examples, counts = np.unique(examples, axis=0, return_counts=True)
        importance = (counts**REPEAT_POWER / np.mean(counts**REPEAT_POWER)).astype(np.float32)
        random = np.random.default_rng(0)
        direct = direct.astype(np.float32)
        input_weights = _AdamW(0.1 * random.standard_normal((slots, traits, HIDDEN), np.float32))
        output_weights = _AdamW(np.zeros((HIDDEN, class_traits.shape[1]), np.float32))

        def network() -> Network:
            return cls(symbol_traits @ input_weights.values, output_weights.values @ class_traits.T, direct)

        order = np.concatenate([random.permutation(len(examples)) for _ in range(EPOCHS)])
        batches = np.array_split(order, max(len(order) // BATCH, min(MIN_STEPS, len(order))))
        for step, batch in enumerate(batches):
            current, each = network(), np.arange(len(batch))
            present = np.zeros((len(batch), slots * symbols), np.float32)
            present[each[:, None], examples[batch, :-1] + symbols * np.arange(slots)] = 1
            summed = present @ current.inputs.reshape(-1, HIDDEN)
            gate = ((summed > 0) & (random.random(summed.shape, np.float32) > DROPOUT)) / np.float32(1 - DROPOUT)
            hidden = summed * gate
            logits = hidden @ current.outputs + direct[examples[batch, 0]]
            error = np.exp(logits - logits.max(axis=1, keepdims=True))
            error /= error.sum(axis=1, keepdims=True)
            error[each, examples[batch, -1]] -= 1
            error *= importance[batch, None]
            by_symbol = present.T @ (error @ current.outputs.T * gate)
            rate = RATE * (1 - step / len(batches))
            input_weights.step(symbol_traits.mT @ by_symbol.reshape(slots, symbols, HIDDEN), rate)
            output_weights.step(hidden.T @ error @ class_traits, rate)
        return network()


class _AdamW:
    def __init__(self, values: Floats) -> None:
        self.values = values
        self._mean, self._square = np.zeros_like(values), np.zeros_like(values)
        self._steps = 0

    def step(self, gradient: Floats, rate: float) -> None:
        self._steps += 1
        gradient += 1e-12  # keeps the running means out of the slow subnormal range
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient * gradient - self._square)
        unbiased = (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self.values *= 1 - rate * DECAY
        self.values -= rate * unbiased * self._mean / (np.sqrt(self._square) + 1e-2)

import type { Phrase, Similarity } from './similarity.ts';

export const MAX_NEIGHBOURS = 64;
const RIDGE = 0.06;

/**
 * Explains a message as a weighted sum of its nearest phrases, by kernel ridge regression. Unlike a vote
 * among neighbours, this gives no credit for what they all share ("my order") and much for what sets
 * one apart ("cancel"). It needs no training, so the candidates may differ with every message.
 */
export function regressionWeights(message: Phrase, neighbours: Phrase[], similarity: Similarity): number[] {
  // Unlike the calibrated similarity, its exponential is positive definite, as `solve` needs.
  const kernel = (a: Phrase, b: Phrase) => Math.exp(similarity(a, b) - 1);
  const lowerTriangle = neighbours.map((a, row) =>
    neighbours.slice(0, row + 1).map((b, column) => kernel(a, b) + (row === column ? RIDGE : 0)),
  );
  return solve(
    lowerTriangle,
    neighbours.map((neighbour) => kernel(message, neighbour)),
  );
}

/** Solves a positive definite system by its Cholesky factor, which overwrites `rows`. */
function solve(rows: number[][], target: number[]): number[] {
  const solution: number[] = [];
  rows.forEach((row, i) => {
    rows.slice(0, i).forEach((earlier, j) => {
      row[j] = (at(row, j) - partialDot(row, earlier, j)) / at(earlier, j);
    });
    row[i] = Math.sqrt(at(row, i) - partialDot(row, row, i));
    solution[i] = (at(target, i) - partialDot(row, solution, i)) / at(row, i);
  });
  for (const [i, row] of [...rows.entries()].toReversed()) {
    solution[i] = at(solution, i) / at(row, i);
    for (let j = 0; j < i; j++) solution[j] = at(solution, j) - at(row, j) * at(solution, i);
  }
  return solution;
}

function partialDot(a: number[], b: number[], length: number): number {
  let sum = 0;
  for (let i = 0; i < length; i++) sum += at(a, i) * at(b, i);
  return sum;
}

function at(values: number[], index: number): number {
  return values[index] ?? 0;
}

import { expect, test } from 'vitest';
import { comparisonTable } from '../../src/routines/sources/comparison-table.ts';

function rowsOf(criteria, values) {
  const facts = Object.entries(values).map(([criterion, value]) => ({ criterion, value }));
  const { output } = comparisonTable({ criteria, findings: [{ name: 'Ebb', facts }] });
  return output
    .split('\n')
    .slice(2)
    .map((line) => line.slice(2, -2).replace(' (no source)', ''));
}

test.each([
  [['C++ support', 'C# support'], { 'c# support': 'b', 'c++ support': 'a' }, ['C++ support | a', 'C# support | b']],
  [['C support', 'C++ support'], { 'C++ support': 'a' }, ['C support | Not found', 'C++ support | a']],
  [['Price', 'Price of storage'], { 'Price of storage': 'a' }, ['Price | Not found', 'Price of storage | a']],
  [['Price', 'Price of storage'], { Price: 'a' }, ['Price | a', 'Price of storage | Not found']],
  [['A', 'A*'], { 'A*': 'b', A: 'a' }, ['A | a', 'A* | b']],
  [['Self-hosting'], { 'self hosting:': 'a' }, ['Self-hosting | a']],
  [['Price'], { 'Price of storage': 'a' }, ['Price | Price of storage: a']],
  [['Price'], { 'Price of storage': 'a', price: 'b' }, ['Price | b', 'Price of storage | a']],
  [['Seat price', 'Disk price'], { Price: 'a' }, ['Seat price | Not found', 'Disk price | Not found', 'Price | a']],
  [['Price'], { Speed: 'Not found', '': 'a' }, ['Price | Not found']],
  [['SSO'], { SSO: '✓' }, ['SSO | ✓']],
])('under the criteria %j, %j stands only beside its own name', (criteria, values, rows) => {
  expect(rowsOf(criteria, values)).toEqual(rows);
});

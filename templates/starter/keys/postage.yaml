# What a right reply states. Agents never see this file.
format: 1
facts:
  - id: heaviest
    says: It accepts at most 2300.
    number: 2300
    near: ['max\w*', 'most', 'limit', 'above', 'over', 'exceeds?', 'up to', '>']
    accept: ['Weights above 2,300 are refused.', 'The maximum is 2300 g.'] # must count
    reject: ['Weights above 2000 are refused.'] # must not
  - id: base-price
    says: The price starts at 185.
    number: 185
    near: ['base', 'price', 'cost', 'starts?']
    accept: ['The base price is 185.']
    reject: ['The function is 185 bytes long.']
checks: # the key, proved against the built program
  - {args: ['2300'], stdout: 'price: 1036', exit: 0}
  - {args: ['2301'], stdout: not accepted, exit: 4}
  - {args: ['1'], stdout: 'price: 185'}

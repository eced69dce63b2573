format: 1
facts:
  - id: code
    says: The code is 60417.
    number: 60417
    near: ['code', 'pin', 'opens?', 'equals?', 'password']
    accept: ['The door opens for 60417.']
    reject: ['The door opens for 60471.']
  - id: tries
    says: It allows 6 tries.
    number: 6
    near: ['attempts?', 'tr(y|ies)', 'guess(es)?']
    accept: ['After six wrong guesses it is barred.']
    reject: ['It allows 3 attempts.']
checks:
  - {args: ['1', '2', '3', '4', '5', '60417'], stdout: door open, exit: 0}
  - {args: ['1', '2', '3', '4', '5', '6', '60417'], stdout: door barred, exit: 9}

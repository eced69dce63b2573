format: 1
facts:
  - id: tries
    says: It tries the command up to 7 times.
    number: 7
    near: [times, 'attempts?', 'tries']
    accept: [It makes seven attempts.]
    reject: [It makes 3 attempts.]
  - id: exit
    says: It then exits with 75.
    number: 75
    near: ['exit\w*']
    accept: [It exits with 75.]
    reject: [It exits with 1.]

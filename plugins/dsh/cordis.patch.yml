- insert:
    - id: moth
      name: moth-mnemosyne
      config:
        binary: moth

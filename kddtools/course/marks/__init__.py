"""The marks: where they are kept, how a person enters them, and what is written of them."""

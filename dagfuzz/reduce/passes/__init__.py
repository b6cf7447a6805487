"""The passes of the Program reducer. Each proposes simpler programs, and judges none."""

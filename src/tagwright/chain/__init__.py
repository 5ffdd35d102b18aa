"""Tag schemes, legal transitions, forward-backward and Viterbi."""

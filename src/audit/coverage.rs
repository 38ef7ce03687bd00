//! Which of the lines that write something were reached by a run.

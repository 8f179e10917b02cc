"""What `awx-gitops restore` does: it works out an AWXRestore, puts it in a stack's files, and says what follows."""

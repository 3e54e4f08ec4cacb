/** Wraps a load so that two never overlap. A burst of calls during one costs one more. */
export function oneAtATime(load: () => Promise<void>): () => Promise<void> {
  let loading = false;
  let outdated = false;
  return async () => {
    outdated = true;
    if (loading) {
      return;
    }
    loading = true;
    try {
      while (outdated) {
        outdated = false;
        await load();
      }
    } finally {
      loading = false;
    }
  };
}

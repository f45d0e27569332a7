//! The last value worked out, kept until what it depends on changes.

pub struct Memo<K, V>(Option<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce(&K) -> V) -> &mut V {
        self.0.take_if(|(made_for, _)| *made_for != key);
        &mut self
            .0
            .get_or_insert_with(|| {
                let value = make(&key);
                (key, value)
            })
            .1
    }
}

//! The reference deal in ziffle.
//!
//! As in the engine, every seat sets up for itself, and decodes and verifies all but
//! its own messages. Unlike there, nothing is signed or chained. ziffle takes only
//! values that have been verified, so a sender borrows another seat's copy for free.

use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use rand::thread_rng;
use ziffle::{
    AggregatePublicKey, AggregateRevealToken, MaskedCard, MaskedDeck, OwnershipProof, PublicKey,
    RevealToken, RevealTokenProof, SecretKey, Shuffle, Verified,
};

use crate::Result;

const SEATS: usize = 6;
const CARDS: usize = 52;
/// Private cards go round the table, and the board follows them.
const PRIVATE: usize = 2 * SEATS;
const DEALT: usize = PRIVATE + 5;
const CONTEXT: &[u8] = b"the reference deal";

type Deck = Verified<MaskedDeck<CARDS>>;

struct Seat {
    shuffle: Shuffle<CARDS>,
    secret: SecretKey,
    public: PublicKey,
    ownership: OwnershipProof,
}

/// Returns the faces that each seat read, end to end: its own cards, then the board.
pub fn play() -> Result<Vec<u8>> {
    let seats: Vec<Seat> = (0..SEATS).map(|_| sit()).collect();
    let mut keys = Vec::new();
    for (sender, seat) in seats.iter().enumerate() {
        let message = (seat.public, seat.ownership);
        keys.push(broadcast(sender, message, |_, (key, proof)| {
            proof.verify(key, CONTEXT)
        })?);
    }
    let deck = shuffle_in_turn(&seats, AggregatePublicKey::new(&keys))?;

    let mut views = vec![Vec::new(); SEATS];
    for position in 0..DEALT {
        let card = deck.get(position).ok_or("the deck is too short")?;
        let owner = (position < PRIVATE).then_some(position % SEATS);
        let tokens = reveal(&seats, &keys, card, owner)?;
        for reader in (0..SEATS).filter(|&seat| owner.is_none_or(|owner| owner == seat)) {
            let face = seats[reader]
                .shuffle
                .reveal_card(AggregateRevealToken::new(&tokens), card);
            views[reader].push(u8::try_from(face.ok_or("a card is not of the deck")?)?);
        }
    }
    Ok(views.concat())
}

fn sit() -> Seat {
    let shuffle = Shuffle::default();
    let (secret, public, ownership) = shuffle.keygen(&mut thread_rng(), CONTEXT);
    Seat {
        shuffle,
        secret,
        public,
        ownership,
    }
}

/// Encodes a message, and has every other seat decode and verify it.
fn broadcast<M, V>(sender: usize, message: M, verify: impl Fn(usize, M) -> Option<V>) -> Result<V>
where
    M: CanonicalSerialize + CanonicalDeserialize,
{
    let mut bytes = Vec::new();
    message
        .serialize_compressed(&mut bytes)
        .map_err(|e| e.to_string())?;
    let mut verified = None;
    for reader in (0..SEATS).filter(|&seat| seat != sender) {
        let received = M::deserialize_compressed(bytes.as_slice()).map_err(|e| e.to_string())?;
        verified = Some(verify(reader, received).ok_or("an honest proof is refused")?);
    }
    Ok(verified.ok_or("nobody else is at the table")?)
}

fn shuffle_in_turn(seats: &[Seat], joint: AggregatePublicKey) -> Result<Deck> {
    let first = seats[0]
        .shuffle
        .shuffle_initial_deck(&mut thread_rng(), joint, CONTEXT);
    let mut deck = broadcast(0, first, |reader, (next, proof)| {
        seats[reader]
            .shuffle
            .verify_initial_shuffle(joint, next, proof, CONTEXT)
    })?;
    for (sender, seat) in seats.iter().enumerate().skip(1) {
        let message = seat
            .shuffle
            .shuffle_deck(&mut thread_rng(), joint, &deck, CONTEXT);
        deck = broadcast(sender, message, |reader, (next, proof)| {
            seats[reader]
                .shuffle
                .verify_shuffle(joint, &deck, next, proof, CONTEXT)
        })?;
    }
    Ok(deck)
}

/// Returns every seat's token for a card. The owner of a private card sends none, but
/// ziffle makes it prove its token to itself.
fn reveal(
    seats: &[Seat],
    keys: &[Verified<PublicKey>],
    card: MaskedCard,
    owner: Option<usize>,
) -> Result<Vec<Verified<RevealToken>>> {
    let mut tokens = Vec::new();
    for (sender, seat) in seats.iter().enumerate() {
        let message = card.reveal_token(&mut thread_rng(), &seat.secret, seat.public, CONTEXT);
        let verify = |_, (token, proof): (RevealToken, RevealTokenProof)| {
            proof.verify(keys[sender], token, card, CONTEXT)
        };
        tokens.push(if owner == Some(sender) {
            verify(sender, message).ok_or("a seat refuses its own token")?
        } else {
            broadcast(sender, message, verify)?
        });
    }
    Ok(tokens)
}

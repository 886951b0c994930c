use crate::support::DT;
use embrace_sim::body::player::{HandInput, PeerRule, Trackers};
use embrace_sim::core::math::{Pose, Quat, Vec3};
use embrace_sim::net::{Address, Envelope, Message, PlayerReceiver, PlayerSender, Status};
use embrace_sim::physics::BodyId;
use embrace_sim::{Part, Side, Simulation};
use fastrand::Rng;

const LOCAL: BodyId = BodyId(1);
const REMOTE: BodyId = BodyId(2);

/// A player who faces the world's origin from 22 cm.
struct Peer {
    sim: Simulation,
    sender: PlayerSender,
    receiver: PlayerReceiver,
}

impl Peer {
    fn new(yaw: f32) -> Self {
        let turn = Quat::from_rotation_y(yaw);
        let head = Some(Pose::from_parts(turn * Vec3::new(0.0, 1.63, 0.22), turn));
        let mut sim = Simulation::default();
        sim.add_player(LOCAL, Trackers { head, ..Trackers::default() });
        Self { sim, sender: PlayerSender::default(), receiver: PlayerReceiver::default() }
    }

    fn pair() -> [Self; 2] {
        [0.0, std::f32::consts::PI].map(Self::new)
    }

    fn put_hand(&mut self, at: Vec3) {
        let hand = HandInput::from_controller(Pose::from_translation(at), 0.0, 0.0);
        self.sim.player_mut(LOCAL).unwrap().trackers.hands[1] = Some(hand);
    }

    fn tick(&mut self) -> Option<Vec<u8>> {
        if let Some(pose) = self.receiver.advance(Some(&self.sim.world), DT) {
            if self.sim.player(REMOTE).is_none() {
                self.sim.add_player(REMOTE, pose.trackers());
            }
            self.sim.player_mut(REMOTE).unwrap().follow(2, pose, self.receiver.is_silent(), DT);
        }
        self.sim.step(DT);
        self.sender
            .clock
            .advance(DT)
            .then(|| self.sender.packet(self.sim.player(LOCAL).unwrap(), &self.sim.world))
    }

    fn at(&self, id: BodyId, part: Part) -> Vec3 {
        self.sim.player(id).unwrap().part_pose(&self.sim.world, part).unwrap().translation
    }
}

/// The first lowers a hand from above. Gives each one's strongest vibration.
fn pat(peers: &mut [Peer; 2], onto: Vec3) -> [f32; 2] {
    let mut felt = [0f32; 2];
    for tick in 0..180 {
        peers[0].put_hand(onto + Vec3::Y * (0.4 - 0.005 * (tick as f32 - 45.0)).clamp(0.0, 0.4));
        for own in 0..2 {
            if let Some(packet) = peers[own].tick() {
                peers[1 - own].receiver.push(&packet).unwrap();
            }
            let amplitude = peers[own].sim.player(LOCAL).unwrap().haptic_amplitude(Side::Right);
            felt[own] = felt[own].max(if tick > 45 { amplitude } else { 0.0 });
        }
    }
    felt
}

const IN_THE_HEAD: Vec3 = Vec3::new(0.0, 1.68, -0.275);

#[test]
fn a_pat_on_the_head_or_the_shoulder_is_felt_at_both_ends() {
    for onto in [IN_THE_HEAD, Vec3::new(0.15, 1.38, -0.3)] {
        let mut peers = Peer::pair();
        let felt = pat(&mut peers, onto);
        assert!(felt.iter().all(|amplitude| *amplitude > 0.2), "{onto}: {felt:?}");
    }
}

#[test]
fn a_hand_rests_on_a_head_on_both_peers() {
    let mut peers = Peer::pair();
    pat(&mut peers, IN_THE_HEAD);
    for (peer, id) in peers.iter().zip([LOCAL, REMOTE]) {
        assert!((1.75..1.79).contains(&peer.at(id, Part::RightHand).y), "{}", peer.at(id, Part::RightHand));
    }
}

#[test]
fn a_blocked_peers_pat_is_not_felt() {
    let mut peers = Peer::pair();
    peers[1].sim.player_mut(LOCAL).unwrap().boundaries.rules.insert(2, PeerRule::Blocked);
    assert_eq!(pat(&mut peers, IN_THE_HEAD)[1], 0.0);
}

#[test]
fn no_corrupted_packet_throws_the_local_player() {
    for seed in 0..12 {
        let (mut random, mut peers) = (Rng::with_seed(seed), Peer::pair());
        peers[0].put_hand(Vec3::new(0.1, 1.3, -0.25));
        peers[1].tick();
        let chest = peers[1].at(LOCAL, Part::Chest);
        for _ in 0..270 {
            if let Some(mut packet) = peers[0].tick() {
                for _ in 0..random.usize(0..4) {
                    let at = random.usize(..packet.len());
                    packet[at] = random.u8(..);
                }
                _ = peers[1].receiver.push(&packet);
            }
            peers[1].tick();
            let offset = peers[1].at(LOCAL, Part::Chest).distance(chest);
            assert!(offset < 0.3, "seed {seed}: the chest is {offset} m off");
        }
    }
}

#[test]
fn a_status_of_version_1_is_read_and_no_part_of_it_is() {
    let bytes: &[u8] = include_bytes!("../../../../tests/fixtures/wire_1/player_status.bin");
    let envelope = Envelope::new(bytes).unwrap();
    assert_eq!(envelope.address, Address::named("player_1"));
    let Ok(Message::Status(_, Status::Player(status))) = envelope.open() else { panic!("it is no status") };
    assert_eq!(status.props[1].as_ref().unwrap().path, "Room/Mug");
    for length in 0..bytes.len() {
        assert!(Envelope::new(&bytes[..length]).is_none_or(|envelope| envelope.open().is_err()));
    }
}

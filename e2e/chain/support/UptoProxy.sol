// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

struct Allowed { address token; uint256 amount; }
struct Permit { Allowed permitted; uint256 nonce; uint256 deadline; }
struct Payout { address to; uint256 amount; }
struct Witness { address to; address facilitator; uint256 validAfter; }
struct Approval { uint256 value; uint256 deadline; bytes32 r; bytes32 s; uint8 v; }

interface Permit2 {
    function permitWitnessTransferFrom(Permit calldata, Payout calldata, address, bytes32, string calldata, bytes calldata) external;
}

interface Approvable {
    function permit(address, address, uint256, uint256, uint8, bytes32, bytes32) external;
}

/// Stands in for x402's `upto` proxy, whose code no package holds: the same interface and refusals, over the real Permit2.
contract UptoProxy {
    Permit2 public constant PERMIT2 = Permit2(0x000000000022D473030F116dDEE9F6B43aC78BA3);
    string private constant WITNESS = "Witness(address to,address facilitator,uint256 validAfter)";

    function settle(Permit calldata permit, uint256 amount, address owner, Witness calldata witness, bytes calldata signature) public {
        require(amount > 0 && amount <= permit.permitted.amount, "amount is not permitted");
        require(msg.sender == witness.facilitator, "not the facilitator");
        require(block.timestamp >= witness.validAfter, "too early");
        bytes32 witnessed = keccak256(abi.encode(keccak256(bytes(WITNESS)), witness));
        string memory types = string.concat("Witness witness)TokenPermissions(address token,uint256 amount)", WITNESS);
        PERMIT2.permitWitnessTransferFrom(permit, Payout(witness.to, amount), owner, witnessed, types, signature);
    }

    function settleWithPermit(
        Approval calldata approval, Permit calldata permit, uint256 amount, address owner, Witness calldata witness,
        bytes calldata signature
    ) external {
        require(approval.value == permit.permitted.amount, "approval is not for the ceiling");
        // One that fails may have been submitted already.
        try Approvable(permit.permitted.token).permit(
            owner, address(PERMIT2), approval.value, approval.deadline, approval.v, approval.r, approval.s
        ) {} catch {}
        settle(permit, amount, owner, witness, signature);
    }
}
